; perftest's raw buffer loads: 256 loads of WIDTH dwords a thread, all from cache, each one element
; further on. PATTERN says where a thread starts: 0 at the first element, so that the loads are
; scalar; 1 at its own index; 2 at three times its index, modulo 16.
; Arguments: data, a mask of zero.
  s_load_dwordx2 s[4:5], s[0:1], 0x0
  s_load_dword s9, s[0:1], 0x8
  s_mov_b32 s6, 0x4000
  s_mov_b32 s7, 0x27000
  s_mov_b32 s10, 0
  .if PATTERN == 2
    v_mul_u32_u24 v0, 3, v0
    v_and_b32 v0, 15, v0
  .endif
  v_mul_u32_u24 v0, 4 * WIDTH, v0
  v_mov_b32 v2, 0
  s_waitcnt lgkmcnt(0)
again:
  .if PATTERN == 0
    s_or_b32 s11, s10, s9
    .if WIDTH == 1
      s_buffer_load_dword s12, s[4:7], s11
    .elseif WIDTH == 4
      s_buffer_load_dwordx4 s[12:15], s[4:7], s11
    .else
      s_buffer_load_dwordx2 s[12:13], s[4:7], s11
    .endif
    .if WIDTH == 3
      s_add_u32 s11, s11, 8
      s_buffer_load_dword s14, s[4:7], s11
    .endif
    s_waitcnt lgkmcnt(0)
  .else
    add32 v1, s10, v0
    v_or_b32 v1, s9, v1
    .if WIDTH == 1
      buffer_load_dword v4, v1, s[4:7], 0 offen
    .elseif WIDTH == 2
      buffer_load_dwordx2 v[4:5], v1, s[4:7], 0 offen
    .elseif WIDTH == 3
      buffer_load_dwordx3 v[4:6], v1, s[4:7], 0 offen
    .else
      buffer_load_dwordx4 v[4:7], v1, s[4:7], 0 offen
    .endif
    s_waitcnt vmcnt(0)
  .endif
  .set part, 0
  .rept WIDTH
    .if PATTERN == 0
      v_add_f32 v2, s[12+part], v2
    .else
      v_add_f32 v2, v[4+part], v2
    .endif
    .set part, part + 1
  .endr
  s_add_u32 s10, s10, 4 * WIDTH
  s_cmp_lg_u32 s10, 256 * 4 * WIDTH
  s_cbranch_scc1 again
  s_endpgm
