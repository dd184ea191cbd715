.amdgpu_lds sums, 16

.macro across control:vararg
    s_nop 1
    v_add_u32 v5, v5, v5 \control
.endm

    s_load_dwordx2 s[4:5], s[0:1], 0
    v_lshlrev_b32 v2, 2, v0
    v_lshl_add_u32 v2, s2, 10, v2
    v_lshrrev_b32 v1, 6, v0
    v_lshlrev_b32 v1, 2, v1                 ; this wave's place in LDS
    v_mov_b32 v3, 0
    s_mov_b32 s6, 0
    s_waitcnt lgkmcnt(0)
    global_load_dword v4, v2, s[4:5]
    s_waitcnt vmcnt(0)
round:
    v_mov_b32 v5, v4
    ; a wave's sum
    across row_shr:1 bound_ctrl:0
    across row_shr:2 bound_ctrl:0
    across row_shr:4 bound_ctrl:0
    across row_shr:8 bound_ctrl:0
    across row_bcast:15 row_mask:0xa
    across row_bcast:31 row_mask:0xc
    ; is now in lane 63
    s_lshl_b64 exec, 1, 63
    ds_write_b32 v1, v5
    s_mov_b64 exec, -1
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_read_b128 v[8:11], v3
    s_waitcnt lgkmcnt(0)
    s_barrier
    v_add_u32 v5, v8, v9
    v_add_u32 v5, v5, v10
    v_add_u32 v5, v5, v11
    v_alignbit_b32 v4, v4, v4, 7
    v_xor_b32 v4, v4, v5
    s_add_u32 s6, s6, 1
    s_cmp_lt_u32 s6, 32
    s_cbranch_scc1 round
    global_store_dword v2, v4, s[4:5]
    s_endpgm
