; Each thread hashes one column of its block's table, row by row.
;
; Arguments: u32 x[blocks][64][256], u32 *out. Blocks of 256 threads, so a row is 1024 bytes.
; For the budget it may use v0 to v7, and no more.

.include "stir.inc"

.macro mix                                  ; 36 instructions on the hash, which is in v2
.rept 12
    stir v2, v3
.endr
.endm

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    v_lshl_add_u32 v1, s2, 16, v0           ; this thread's place in the block's first row
    v_lshl_add_u32 v0, s2, 10, v0           ; and in out
    v_mov_b32 v2, 0
    s_mov_b32 s8, 0                         ; the row
    s_waitcnt lgkmcnt(0)

row:
    global_load_dword v4, v1, s[4:5]
    v_add_u32 v1, 1024, v1
    s_waitcnt vmcnt(0)
    v_add_u32 v2, v2, v4                    ; the hash takes in the row's value
    mix
    s_add_u32 s8, s8, 1
    s_cmp_lt_u32 s8, 64
    s_cbranch_scc1 row

    global_store_dword v0, v2, s[6:7]
    s_endpgm
