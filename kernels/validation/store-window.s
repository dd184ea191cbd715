; The MI25 tutorial's example 10a: each thread stores a dword, with its place in every 256 KiB
; folded into a window at the start, and so onto a few L2 channels.
; Arguments: output, the mask for the thread's index.
  s_load_dwordx2 s[10:11], s[0:1], 0x0
  s_load_dword s8, s[0:1], 0x8
  v_lshl_or_b32 v0, s2, 8, v0
  s_waitcnt lgkmcnt(0)
  v_and_b32 v1, s8, v0
  v_lshlrev_b32 v1, 2, v1
  global_store_dword v1, v0, s[10:11]
  s_endpgm
