    s_load_dwordx2 s[4:5], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    v_lshl_add_u32 v0, s2, 14, v0
    v_mov_b32 v1, v0
    s_waitcnt lgkmcnt(0)

.set k, 0
.rept 16
    global_load_dword v[2 + k], v0, s[4:5]
    v_add_u32 v0, 1024, v0
    .set k, k + 1
.endr
    s_waitcnt vmcnt(0)

.set k, 0
.rept 16
    v_mad_u32_u24 v[2 + k], v[2 + k], 3, 1
    global_store_dword v1, v[2 + k], s[4:5]
    v_add_u32 v1, 1024, v1
    .set k, k + 1
.endr
    s_endpgm
