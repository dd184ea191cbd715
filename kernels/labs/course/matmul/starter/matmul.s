; c = a * b in half precision. Every matrix has 128 columns, so a row is 256 bytes, and b has 128 rows.
;
; Arguments: half *a, half *b, half *c. A block of 16 x 16 threads computes 64 x 64 elements of c,
; and each thread 4 x 4 of them.
; A wave starts with s2, s3 = its block's x, y and v0, v1 = each lane's x, y in the block.
; This version takes a thread's 16 elements one after another, and loads both operands of every product.

.set ROW, 256

    s_load_dwordx4 s[4:7], s[0:1], 0        ; a, b
    s_load_dwordx2 s[8:9], s[0:1], 16       ; c
    v_lshl_add_u32 v2, s3, 4, v1
    v_lshlrev_b32 v2, 10, v2                ; this thread's first row, as a byte offset in a and c
    v_lshl_add_u32 v3, s2, 4, v0
    v_lshlrev_b32 v3, 3, v3                 ; its first column, as a byte offset in b and c
    s_mov_b32 s10, 0                        ; the element, from 0 to 15
    s_waitcnt lgkmcnt(0)

element:
    s_lshr_b32 s11, s10, 2
    s_and_b32 s12, s10, 3
    v_lshl_add_u32 v4, s11, 8, v2           ; where a[row][k] is
    v_lshl_add_u32 v5, s12, 1, v3           ; where b[k][column] is
    v_add_u32 v6, v4, v5                    ; where c[row][column] is
    v_mov_b32 v7, 0                         ; the sum
    s_mov_b32 s13, 0                        ; k

eight:
.irp k, 0, 1, 2, 3, 4, 5, 6, 7
    global_load_ushort v[8 + \k], v4, s[4:5] offset:2 * \k
    global_load_ushort v[16 + \k], v5, s[6:7] offset:ROW * \k
.endr
    v_add_u32 v4, 2 * 8, v4
    v_add_u32 v5, ROW * 8, v5
    s_waitcnt vmcnt(0)
.irp k, 0, 1, 2, 3, 4, 5, 6, 7
    v_fma_f16 v7, v[8 + \k], v[16 + \k], v7
.endr
    s_add_u32 s13, s13, 8
    s_cmp_lt_u32 s13, 128
    s_cbranch_scc1 eight

    global_store_short v6, v7, s[8:9]
    s_add_u32 s10, s10, 1
    s_cmp_lt_u32 s10, 16
    s_cbranch_scc1 element
    s_endpgm
