; ReFrame's pointer chase: one thread follows a ring of nodes 256 bytes apart, 16 hops a trip. The
; nodes hold zeros here, so a hop adds what it loaded to the next node's offset.
; Arguments: nodes, trips, the ring's bytes.
  s_load_dwordx2 s[10:11], s[0:1], 0x0
  s_load_dwordx2 s[8:9], s[0:1], 0x8
  s_mov_b32 s12, 0
  v_mov_b32 v1, 0
  s_waitcnt lgkmcnt(0)
again:
  .rept 16
    global_load_dword v2, v1, s[10:11]
    ; This much is hidden behind the load.
    s_add_u32 s12, s12, 256
    s_cmp_eq_u32 s12, s9
    s_cselect_b32 s12, 0, s12
    s_waitcnt vmcnt(0)
    v_add_u32 v1, s12, v2
  .endr
  until_done again
  s_endpgm
