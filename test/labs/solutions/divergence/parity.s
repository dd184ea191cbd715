.include "stir.inc"

.macro shake x, spare                       ; x ^= rotate_right(x, 11) + 61
    v_alignbit_b32 \spare, \x, \x, 11
    v_add_u32 \spare, 61, \spare
    v_xor_b32 \x, \spare, \x
.endm

    s_load_dwordx2 s[4:5], s[0:1], 0
    v_lshrrev_b32 v3, 7, v0                 ; waves 0 and 1 are even, 2 and 3 odd
    v_and_b32 v0, 127, v0
    v_lshl_add_u32 v0, v0, 1, v3
    v_lshl_add_u32 v0, s2, 8, v0
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v2, v1, s[4:5]
    v_and_b32 v3, 1, v0
    v_cmp_eq_u32 vcc, 0, v3
    s_waitcnt vmcnt(0)

    s_and_saveexec_b64 s[6:7], vcc          ; if (i is even) {
    s_cbranch_execz odd
.rept 24
    stir v2, v3
.endr
odd:
    s_andn2_b64 exec, s[6:7], exec          ; } else {
    s_cbranch_execz done
.rept 24
    shake v2, v3
.endr
done:
    s_mov_b64 exec, s[6:7]                  ; }

    global_store_dword v1, v2, s[4:5]
    s_endpgm
