.include "stir.inc"
.set AHEAD, 4

.macro fetch row
    global_load_dword v[4 + (\row) % AHEAD], v1, s[4:5]
    v_add_u32 v1, 1024, v1
.endm

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    v_lshl_add_u32 v1, s2, 16, v0
    v_lshl_add_u32 v0, s2, 10, v0
    v_mov_b32 v2, 0
    s_waitcnt lgkmcnt(0)
.set row, 0
.rept AHEAD
    fetch row
    .set row, row + 1
.endr
.set row, 0
.rept 64
    .set later, min(AHEAD - 1, 63 - row)
    s_waitcnt vmcnt(later)
    v_add_u32 v2, v2, v[4 + row % AHEAD]
    .if row + AHEAD < 64
        fetch row
    .endif
    .rept 12
        stir v2, v3
    .endr
    .set row, row + 1
.endr
    global_store_dword v0, v2, s[6:7]
    s_endpgm
