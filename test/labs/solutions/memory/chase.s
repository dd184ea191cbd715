.macro follow count
1:  global_load_dword v1, v1, s[4:5]
    s_waitcnt vmcnt(0)
    s_sub_u32 \count, \count, 1
    s_cmp_lg_u32 \count, 0
    s_cbranch_scc1 1b
.endm

    s_load_dwordx8 s[4:11], s[0:1], 0
    v_mov_b32 v1, 0
    s_waitcnt lgkmcnt(0)
    follow s10
    s_memtime s[12:13]
    s_waitcnt lgkmcnt(0)
    follow s11
    s_memtime s[14:15]
    s_waitcnt lgkmcnt(0)
    s_sub_u32 s14, s14, s12
    v_mov_b32 v2, s14
    global_store_dword v0, v1, s[6:7]
    global_store_dword v0, v2, s[8:9]
    s_endpgm
