.set BATCH, 16

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    v_lshl_add_u32 v1, s2, 16, v0
    v_lshl_add_u32 v0, s2, 10, v0
    v_mov_b32 v2, 0
    s_waitcnt lgkmcnt(0)
.rept 64 / BATCH
    .set k, 3
    .rept BATCH
        global_load_dword v[k], v1, s[4:5]
        v_add_u32 v1, 1024, v1
        .set k, k + 1
    .endr
    s_waitcnt vmcnt(0)
    .rept BATCH
        .set k, k - 1
        v_add_u32 v2, v2, v[k]
    .endr
.endr
    global_store_dword v0, v2, s[6:7]
    s_endpgm
