; ReFrame's shmem test: each of 256 threads has a double in each of four rows of LDS, and a trip
; swaps rows 0 and 1, 2 and 3, then 1 and 2.
; Arguments: trips.
.macro swap a, b
  ds_read_b64 v[2:3], v1 offset:2048*\a
  ds_read_b64 v[4:5], v1 offset:2048*\b
  s_waitcnt lgkmcnt(0)
  ds_write_b64 v1, v[4:5] offset:2048*\a
  ds_write_b64 v1, v[2:3] offset:2048*\b
.endm
  s_load_dword s8, s[0:1], 0x0
  v_lshlrev_b32 v1, 3, v0
  s_waitcnt lgkmcnt(0)
again:
  swap 0, 1
  swap 2, 3
  swap 1, 2
  until_done again
  s_endpgm
