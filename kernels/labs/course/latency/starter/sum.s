; Each thread adds up one column of its block's table: out[i] = the sum of 64 values.
;
; Arguments: u32 x[blocks][64][256], u32 *out. Blocks of 256 threads, so a row is 1024 bytes.

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0                 ; thread * 4 bytes
    v_lshl_add_u32 v1, s2, 16, v0           ; its place in the block's first row
    v_lshl_add_u32 v0, s2, 10, v0           ; and in out
    v_mov_b32 v2, 0                         ; the sum
    s_mov_b32 s8, 0                         ; the row
    s_waitcnt lgkmcnt(0)

row:
    global_load_dword v3, v1, s[4:5]
    s_waitcnt vmcnt(0)
    v_add_u32 v2, v2, v3
    v_add_u32 v1, 1024, v1
    s_add_u32 s8, s8, 1
    s_cmp_lt_u32 s8, 64
    s_cbranch_scc1 row

    global_store_dword v0, v2, s[6:7]
    s_endpgm
