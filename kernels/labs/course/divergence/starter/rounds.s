; x[i] gets counts[i] rounds of stir. No count is over 64, and most are far below it.
;
; Arguments: u32 *x, u32 *counts. Blocks of 256 threads, and one element for each thread.

.include "stir.inc"

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshl_add_u32 v0, s2, 8, v0
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v0, s[4:5]        ; x[i]
    global_load_dword v2, v0, s[6:7]        ; counts[i]
    s_mov_b64 s[8:9], exec
    s_mov_b32 s10, 0                        ; the round
    s_waitcnt vmcnt(0)

round:
    v_cmp_lt_u32 vcc, s10, v2
    s_and_b64 exec, exec, vcc               ; lanes that have had their rounds drop out
    stir v1, v3
    s_add_u32 s10, s10, 1
    s_cmp_lt_u32 s10, 64
    s_cbranch_scc1 round

    s_mov_b64 exec, s[8:9]
    global_store_dword v0, v1, s[4:5]
    s_endpgm
