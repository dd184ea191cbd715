    s_load_dwordx4 s[4:7], s[0:1], 0
    s_load_dwordx2 s[8:9], s[0:1], 16
    s_load_dword s10, s[0:1], 24
    s_waitcnt lgkmcnt(0)
    v_lshl_add_u32 v0, s2, 8, v0
    v_cmp_gt_u32 vcc, s10, v0
    s_and_b64 exec, exec, vcc
    v_lshlrev_b32 v1, 2, v0
    global_load_dword v2, v1, s[4:5]
    global_load_dword v3, v1, s[6:7]
    s_waitcnt vmcnt(0)
    v_add_f32 v2, v2, v3
    global_store_dword v1, v2, s[8:9]
    s_endpgm
