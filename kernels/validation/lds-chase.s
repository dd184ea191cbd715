; The MI25 tutorial's examples 9a and 9b: dependent reads of zeros from LDS, 100 a trip. With a
; stride, each lane reads dword (last value + lane) * stride.
; Arguments: trips, the stride.
  s_load_dwordx2 s[8:9], s[0:1], 0x0
  s_movk_i32 s10, 4095
  v_lshlrev_b32 v1, 2, v0
  v_mov_b32 v2, 0
  .set row, 0
  .rept 64
    ds_write_b32 v1, v2 offset:256*row
    .set row, row + 1
  .endr
  s_waitcnt lgkmcnt(0)
again:
  .rept 100
    .if STRIDED
      v_add_u32 v2, v0, v2
      v_mul_lo_u32 v2, s9, v2
    .endif
    v_and_b32 v2, s10, v2
    v_lshlrev_b32 v2, 2, v2
    ds_read_b32 v2, v2
    s_waitcnt lgkmcnt(0)
  .endr
  until_done again
  s_endpgm
