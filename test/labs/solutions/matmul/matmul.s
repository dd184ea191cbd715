; With THROUGH_LDS and PACKED at 0, this gives the handout's earlier steps.
.set THROUGH_LDS, 1
.set PACKED, 1

.set ROW, 256
.set DEPTH, 32                              ; values of k in a tile
.set A_PITCH, 2 * DEPTH
.set B_TILE, 64 * A_PITCH
.amdgpu_lds tiles, B_TILE + DEPTH * 128
.set SUMS, 16                               ; v16 to v31; packed, only the even ones
.set A, 32                                  ; four rows of four halves
.set B, 40                                  ; likewise

.macro product row, k, column
    .set sum, SUMS + 4 * \row + \column
    .set left, A + 2 * \row + \k / 2
    .set right, B + 2 * \k + \column / 2
    .if !PACKED
        v_fma_f16 v[sum], v[left], v[right], v[sum] op_sel:[\k % 2, \column % 2, 0, 0]
    .elseif \column % 2 == 0
        v_pk_fma_f16 v[sum], v[left], v[right], v[sum] op_sel:[\k % 2, 0, 0] op_sel_hi:[\k % 2, 1, 1]
    .endif
.endm

.macro products
    .irp k, 0, 1, 2, 3
        .irp row, 0, 1, 2, 3
            .irp column, 0, 1, 2, 3
                product \row, \k, \column
            .endr
        .endr
    .endr
.endm

    s_load_dwordx4 s[4:7], s[0:1], 0
    s_load_dwordx2 s[8:9], s[0:1], 16
    v_lshl_add_u32 v2, s3, 4, v1
    v_lshlrev_b32 v2, 10, v2
    v_lshl_add_u32 v3, s2, 4, v0
    v_lshlrev_b32 v3, 3, v3
    v_add_u32 v4, v2, v3                    ; in c
.set n, 0
.rept 16
    v_mov_b32 v[SUMS + n], 0
    .set n, n + 1
.endr
    s_mov_b32 s10, 0
    s_waitcnt lgkmcnt(0)

.if THROUGH_LDS
    v_lshl_add_u32 v5, v1, 4, v0            ; the thread's number. It copies 16 bytes of each tile
    v_lshrrev_b32 v6, 2, v5
    v_and_b32 v7, 3, v5
    v_lshlrev_b32 v7, 4, v7
    v_lshl_add_u32 v2, s3, 6, v6
    v_lshl_add_u32 v2, v2, 8, v7            ; from a
    v_mul_u32_u24 v6, A_PITCH, v6
    v_add_u32 v6, v6, v7                    ; to a's tile
    v_lshrrev_b32 v3, 3, v5
    v_and_b32 v7, 7, v5
    v_lshlrev_b32 v7, 4, v7
    v_lshl_add_u32 v3, v3, 8, v7
    v_lshl_add_u32 v3, s2, 7, v3            ; from b
    v_lshlrev_b32 v7, 4, v5                 ; to b's tile
    v_mul_u32_u24 v1, 4 * A_PITCH, v1
    v_lshlrev_b32 v0, 3, v0
tile:
    global_load_dwordx4 v[8:11], v2, s[4:5]
    global_load_dwordx4 v[12:15], v3, s[6:7]
    v_add_u32 v2, 2 * DEPTH, v2
    v_add_u32 v3, ROW * DEPTH, v3
    s_waitcnt vmcnt(0)
    ds_write_b128 v6, v[8:11]
    ds_write_b128 v7, v[12:15] offset:B_TILE
    s_waitcnt lgkmcnt(0)
    s_barrier
    .set step, 0
    .rept DEPTH / 4
        .irp n, 0, 1, 2, 3
            ds_read_b64 v[A + 2 * \n:A + 2 * \n + 1], v1 offset:A_PITCH * \n + 2 * step
            ds_read_b64 v[B + 2 * \n:B + 2 * \n + 1], v0 offset:B_TILE + 128 * (step + \n)
        .endr
        s_waitcnt lgkmcnt(0)
        products
        .set step, step + 4
    .endr
    s_barrier
    s_add_u32 s10, s10, DEPTH
.else
tile:
    .irp n, 0, 1, 2, 3
        global_load_dwordx2 v[A + 2 * \n:A + 2 * \n + 1], v2, s[4:5] offset:ROW * \n
        global_load_dwordx2 v[B + 2 * \n:B + 2 * \n + 1], v3, s[6:7] offset:ROW * \n
    .endr
    v_add_u32 v2, 8, v2
    v_add_u32 v3, 4 * ROW, v3
    s_waitcnt vmcnt(0)
    products
    s_add_u32 s10, s10, 4
.endif
    s_cmp_lt_u32 s10, 128
    s_cbranch_scc1 tile

.irp row, 0, 1, 2, 3
    .set sum, SUMS + 4 * \row
    .if PACKED
        v_mov_b32 v[sum + 1], v[sum + 2]
    .else
        v_pack_b32_f16 v[sum], v[sum], v[sum + 1]
        v_pack_b32_f16 v[sum + 1], v[sum + 2], v[sum + 3]
    .endif
    global_store_dwordx2 v4, v[sum:sum + 1], s[8:9] offset:ROW * \row
.endr
    s_endpgm
