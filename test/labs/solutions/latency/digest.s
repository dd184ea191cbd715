.include "stir.inc"
.set AHEAD, 4

.macro fetch into
    global_load_dword v[4 + \into], v1, s[4:5]
    v_add_u32 v1, 1024, v1
.endm

; AHEAD rows. The last time round there is nothing more to load, and the waits count down.
.macro rows refill
    .set n, 0
    .rept AHEAD
        .set later, AHEAD - 1 - n * (1 - \refill)
        s_waitcnt vmcnt(later)
        v_add_u32 v2, v2, v[4 + n]
        .if \refill
            fetch n
        .endif
        .rept 12
            stir v2, v3
        .endr
        .set n, n + 1
    .endr
.endm

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    v_lshl_add_u32 v1, s2, 16, v0
    v_lshl_add_u32 v0, s2, 10, v0
    v_mov_b32 v2, 0
    s_mov_b32 s8, AHEAD
    s_waitcnt lgkmcnt(0)
.set n, 0
.rept AHEAD
    fetch n
    .set n, n + 1
.endr
steady:
    rows 1
    s_add_u32 s8, s8, AHEAD
    s_cmp_lt_u32 s8, 64
    s_cbranch_scc1 steady
    rows 0
    global_store_dword v0, v2, s[6:7]
    s_endpgm
