.amdgpu_lds tile, 32 * 32 * 4

.macro place address, row, column
    v_xor_b32 \address, \row, \column
    v_lshl_add_u32 \address, \row, 5, \address
    v_lshlrev_b32 \address, 2, \address
.endm

    s_load_dwordx4 s[4:7], s[0:1], 0
    s_load_dword s8, s[0:1], 16
    v_lshl_add_u32 v2, s3, 5, v1
    v_lshl_add_u32 v3, s2, 5, v0
    v_lshl_add_u32 v4, s2, 5, v1
    v_lshl_add_u32 v5, s3, 5, v0
    s_waitcnt lgkmcnt(0)
    v_mad_u32_u24 v2, v2, s8, v3
    v_mad_u32_u24 v3, v4, s8, v5
    v_lshlrev_b32 v2, 2, v2
    v_lshlrev_b32 v3, 2, v3
    s_lshl_b32 s8, s8, 5

.irp k, 0, 1, 2, 3
    global_load_dword v[8 + \k], v2, s[4:5]
    v_add_u32 v2, s8, v2
.endr
    s_waitcnt vmcnt(0)
.irp k, 0, 1, 2, 3
    v_add_u32 v4, 8 * \k, v1
    place v5, v4, v0
    ds_write_b32 v5, v[8 + \k]
.endr
    s_waitcnt lgkmcnt(0)
    s_barrier

.irp k, 0, 1, 2, 3
    v_add_u32 v4, 8 * \k, v1
    place v5, v0, v4
    ds_read_b32 v[8 + \k], v5
.endr
    s_waitcnt lgkmcnt(0)
.irp k, 0, 1, 2, 3
    global_store_dword v3, v[8 + \k], s[6:7]
    v_add_u32 v3, s8, v3
.endr
    s_endpgm
