    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    v_mov_b32 v1, v0
    v_mov_b32 v2, 0
    s_mov_b32 s8, 0
    s_waitcnt lgkmcnt(0)

row:
    global_load_dword v3, v1, s[4:5]
    v_add_u32 v1, 256, v1
    s_waitcnt vmcnt(0)
    v_mad_mix_f32 v2, v3, 1.0, v2 op_sel_hi:[1,0,0]
    v_mad_mix_f32 v2, v3, 1.0, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
    s_add_u32 s8, s8, 1
    s_cmp_lt_u32 s8, 256
    s_cbranch_scc1 row

    global_store_dword v0, v2, s[6:7]
    s_endpgm
