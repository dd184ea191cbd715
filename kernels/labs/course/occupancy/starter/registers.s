; Each thread follows 32 links from element i of a table, then folds its 60 keys into where it got to:
;     y = i;  32 times: y = links[y];  for each k: y = rotate_right(y, 5) + keys[k][thread]
;
; Arguments: u32 *links, u32 keys[60][256], u32 *out. Blocks of 256 threads.

    s_load_dwordx4 s[4:7], s[0:1], 0        ; links, keys
    s_load_dwordx2 s[8:9], s[0:1], 16       ; out
    v_lshlrev_b32 v1, 2, v0                 ; this thread's place in a row of keys
    v_lshl_add_u32 v2, s2, 8, v0            ; y = i
    v_lshlrev_b32 v0, 2, v2                 ; its place in out
    s_waitcnt lgkmcnt(0)

.set k, 0                                   ; load early, as the last lab taught
.rept 60
    global_load_dword v[8 + k], v1, s[6:7]
    v_add_u32 v1, 1024, v1
    .set k, k + 1
.endr

.rept 32
    v_lshlrev_b32 v2, 2, v2
    global_load_dword v2, v2, s[4:5]        ; y = links[y]
    s_waitcnt vmcnt(0)
.endr

.set k, 0
.rept 60
    v_alignbit_b32 v2, v2, v2, 5
    v_add_u32 v2, v2, v[8 + k]
    .set k, k + 1
.endr

    global_store_dword v0, v2, s[8:9]
    s_endpgm
