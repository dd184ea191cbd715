; The MI25 tutorial's examples 6a, 6c and 6d: one thread loads element (trip * last value), with
; the same mix of instructions as the compiled loops. With WRAPS the index is multiplied once more,
; by one, and masked.
; Arguments: elements that all hold the stride, trips, the mask.
  s_load_dwordx2 s[10:11], s[0:1], 0x0
  s_load_dwordx2 s[8:9], s[0:1], 0x8
  s_mov_b32 s12, 1
  v_mov_b32 v6, 0
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v5, s11
again:
  s_waitcnt vmcnt(0)
  v_mul_lo_u32 v6, s12, v6
  s_add_u32 s12, s12, 1
  .if WRAPS
    v_mul_lo_u32 v6, 1, v6
    s_cmp_lt_u32 s12, s8
    v_mov_b32 v5, s11
    v_subrev_u32 v6, 1, v6
    v_and_b32 v6, s9, v6
  .endif
  v_ashrrev_i32 v7, 31, v6
  v_lshlrev_b64 v[8:9], 2, v[6:7]
  v_add_co_u32 v8, vcc, s10, v8
  v_addc_co_u32 v9, vcc, v5, v9, vcc
  global_load_dword v6, v[8:9], off
  .if !WRAPS
    s_cmp_lt_u32 s12, s8
  .endif
  s_cbranch_scc1 again
  s_endpgm
