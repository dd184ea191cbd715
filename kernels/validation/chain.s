; A loop round COPIES copies of the macro `measured`, as in gcnasm's measure_ips_bench and the MI25
; tutorial's examples 2a to 2e.
; Arguments: trips.
  s_load_dword s8, s[0:1], 0x0
  v_mov_b32 v2, 0
  v_mov_b32 v3, 0
  v_mov_b32 v4, 0
  v_mov_b32 v5, 0
  s_waitcnt lgkmcnt(0)
again:
  .rept COPIES
    measured
  .endr
  until_done again
  s_endpgm
