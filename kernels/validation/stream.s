; BabelStream's kernels: one double a thread, in groups of 1,024. READS is 0 to 2, WRITES is 0
; or 1, and the macro `measured` works on v[4:5] and v[6:7].
; Arguments: first input, second input, output.
  s_load_dwordx4 s[8:11], s[0:1], 0x0
  s_load_dwordx2 s[12:13], s[0:1], 0x10
  s_lshl_b32 s2, s2, 13
  v_lshlrev_b32 v1, 3, v0
  v_or_b32 v1, s2, v1
  s_waitcnt lgkmcnt(0)
  .if READS > 0
    point 2, 8, v1
    load 2, 4, 2
  .endif
  .if READS > 1
    point 2, 10, v1
    load 2, 6, 2
  .endif
  point 2, 12, v1
  s_waitcnt vmcnt(0)
  measured
  .if WRITES
    flat_store_dwordx2 v[2:3], v[4:5]
  .endif
  s_endpgm
