; out[c][r] = in[r][c], for a matrix of n x n words. Each block turns one tile of 32 x 32 round in LDS.
;
; Arguments: u32 *in, u32 *out, u32 n. Blocks of 32 x 8 threads, so each thread moves four words.
; A wave starts with s2, s3 = its block's x, y and v0, v1 = each lane's x, y in the block.

.amdgpu_lds tile, 32 * 32 * 4               ; the block's LDS, which starts at address 0

.macro place address, row, column           ; where tile[row][column] is in LDS, in bytes
    v_lshl_add_u32 \address, \row, 5, \column
    v_lshlrev_b32 \address, 2, \address
.endm

    s_load_dwordx4 s[4:7], s[0:1], 0
    s_load_dword s8, s[0:1], 16
    v_lshl_add_u32 v2, s3, 5, v1            ; the row and column in the input
    v_lshl_add_u32 v3, s2, 5, v0
    v_lshl_add_u32 v4, s2, 5, v1            ; and in the output
    v_lshl_add_u32 v5, s3, 5, v0
    s_waitcnt lgkmcnt(0)
    v_mad_u32_u24 v2, v2, s8, v3
    v_mad_u32_u24 v3, v4, s8, v5
    v_lshlrev_b32 v2, 2, v2                 ; as byte offsets
    v_lshlrev_b32 v3, 2, v3
    s_lshl_b32 s8, s8, 5                    ; the bytes of eight rows

.irp k, 0, 1, 2, 3
    global_load_dword v[8 + \k], v2, s[4:5]
    v_add_u32 v2, s8, v2
.endr
    s_waitcnt vmcnt(0)
.irp k, 0, 1, 2, 3
    v_add_u32 v4, 8 * \k, v1
    place v5, v4, v0
    ds_write_b32 v5, v[8 + \k]              ; tile[y + 8k][x]: along a row
.endr
    s_waitcnt lgkmcnt(0)
    s_barrier

.irp k, 0, 1, 2, 3
    v_add_u32 v4, 8 * \k, v1
    place v5, v0, v4
    ds_read_b32 v[8 + \k], v5               ; tile[x][y + 8k]: down a column
.endr
    s_waitcnt lgkmcnt(0)
.irp k, 0, 1, 2, 3
    global_store_dword v3, v[8 + \k], s[6:7]
    v_add_u32 v3, s8, v3
.endr
    s_endpgm
