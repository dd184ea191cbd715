; clpeak's compute kernels. A thread sets up two vectors of REGISTERS registers, runs trips of 16
; multiply-adds (the macro `measured`) on each, and stores the sum of one vector, by `summed`.
; Arguments: output, trips.
  s_load_dwordx2 s[10:11], s[0:1], 0x0
  s_load_dword s8, s[0:1], 0x8
  v_cvt_f32_u32 v4, v0
  .rept REGISTERS
    v_mov_b32 v2, 0
    v_mov_b32 v3, 0
  .endr
  s_waitcnt lgkmcnt(0)
again:
  .rept 16 * REGISTERS
    measured
  .endr
  until_done again
  .rept REGISTERS - 1
    summed
  .endr
  s_lshl_b32 s2, s2, 8
  v_or_b32 v0, s2, v0
  v_mov_b32 v1, 0
  v_lshlrev_b64 v[0:1], 2, v[0:1]
  point 4, 10, v0
  flat_store_dword v[4:5], v2
  s_endpgm
