    s_load_dwordx4 s[4:7], s[0:1], 0
    s_load_dword s8, s[0:1], 16
    v_lshl_add_u32 v0, s2, 8, v0
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v0, s[4:5]
    s_waitcnt vmcnt(0)
    v_cmp_lt_u32 vcc, s8, v1
    s_and_b64 exec, exec, vcc
    global_load_dword v2, v0, s[6:7]
    v_mov_b32 v1, s8
    global_store_dword v0, v1, s[4:5]
    s_waitcnt vmcnt(0)
    v_add_u32 v2, 1, v2
    global_store_dword v0, v2, s[6:7]
    s_endpgm
