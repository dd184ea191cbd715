    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshl_add_u32 v0, s2, 8, v0
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    s_load_dwordx16 s[16:31], s[6:7], 0
    global_load_dword v1, v0, s[4:5]
    v_mov_b32 v3, 0
    s_waitcnt vmcnt(0) lgkmcnt(0)
.set k, 16
.rept 16
    v_pk_fma_f16 v3, v3, v1, s[k] op_sel_hi:[1,1,0]
    v_pk_fma_f16 v3, v3, v1, s[k] op_sel:[0,0,1]
    .set k, k + 1
.endr
    global_store_dword v0, v3, s[4:5]
    s_endpgm
