.set BATCH, 20

    s_load_dwordx4 s[4:7], s[0:1], 0
    s_load_dwordx2 s[8:9], s[0:1], 16
    v_lshlrev_b32 v1, 2, v0
    v_lshl_add_u32 v2, s2, 8, v0
    v_lshlrev_b32 v0, 2, v2
    s_waitcnt lgkmcnt(0)
.rept 32
    v_lshlrev_b32 v2, 2, v2
    global_load_dword v2, v2, s[4:5]
    s_waitcnt vmcnt(0)
.endr
.rept 60 / BATCH
    .set k, 3
    .rept BATCH
        global_load_dword v[k], v1, s[6:7]
        v_add_u32 v1, 1024, v1
        .set k, k + 1
    .endr
    s_waitcnt vmcnt(0)
    .set k, 3
    .rept BATCH
        v_alignbit_b32 v2, v2, v2, 5
        v_add_u32 v2, v2, v[k]
        .set k, k + 1
    .endr
.endr
    global_store_dword v0, v2, s[8:9]
    s_endpgm
