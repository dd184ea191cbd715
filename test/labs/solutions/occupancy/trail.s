.set ROW, 256
.amdgpu_lds stops, 32 * ROW

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_mov_b32 v1, v0
    v_lshl_add_u32 v2, s2, 8, v0
    v_lshlrev_b32 v0, 2, v2
    s_waitcnt lgkmcnt(0)

.set stop, 0
.rept 32
    v_lshlrev_b32 v3, 2, v2
    global_load_dword v2, v3, s[4:5]
    s_waitcnt vmcnt(0)
    ds_write_b8 v1, v2 offset:stop * ROW
    .set stop, stop + 1
.endr

    v_mov_b32 v2, 0
.rept 32
    .set stop, stop - 1
    ds_read_u8 v3, v1 offset:stop * ROW
    v_alignbit_b32 v2, v2, v2, 5
    s_waitcnt lgkmcnt(0)
    v_add_u32 v2, v2, v3
.endr

    global_store_dword v0, v2, s[6:7]
    s_endpgm
