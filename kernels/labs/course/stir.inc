; One round of a hash, in three vector instructions: x ^= x >> 7, then x *= 9.
.macro stir x, spare
    v_lshrrev_b32 \spare, 7, \x
    v_xor_b32 \x, \spare, \x
    v_lshl_add_u32 \x, \x, 3, \x
.endm
