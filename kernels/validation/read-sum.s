; clpeak's bandwidth test: each of a group's 256 threads sums 16 elements of WIDTH floats, a
; group apart, and stores one float.
; Arguments: input, output.
  s_load_dwordx4 s[8:11], s[0:1], 0x0
  s_mul_i32 s12, s2, 16 * 256 * 4 * WIDTH
  v_mul_u32_u24 v1, 4 * WIDTH, v0
  v_or_b32 v1, s12, v1
  v_mov_b32 v4, 0
  s_waitcnt lgkmcnt(0)
  .rept 4
    .irp element, 0, 1, 2, 3
      point 2, 8, v1
      load WIDTH, (8+\element*WIDTH), 2
      add32 v1, (256*4*WIDTH), v1
    .endr
    s_waitcnt vmcnt(0)
    .set part, 0
    .rept 4 * WIDTH
      v_add_f32 v4, v4, v[8+part]
      .set part, part + 1
    .endr
  .endr
  s_lshl_b32 s12, s2, 10
  v_lshlrev_b32 v1, 2, v0
  v_or_b32 v1, s12, v1
  point 2, 10, v1
  flat_store_dword v[2:3], v4
  s_endpgm
