; x[i] gets 24 rounds of stir if i is even, and 24 rounds of shake if i is odd.
;
; Argument: u32 *x. Blocks of 256 threads, and 256 elements for each block.

.include "stir.inc"

.macro shake x, spare                       ; x ^= rotate_right(x, 11) + 61
    v_alignbit_b32 \spare, \x, \x, 11
    v_add_u32 \spare, 61, \spare
    v_xor_b32 \x, \spare, \x
.endm

    s_load_dwordx2 s[4:5], s[0:1], 0
    v_lshl_add_u32 v0, s2, 8, v0            ; i = block * 256 + thread
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v2, v1, s[4:5]
    v_and_b32 v3, 1, v0
    v_cmp_eq_u32 vcc, 0, v3
    s_waitcnt vmcnt(0)

    s_and_saveexec_b64 s[6:7], vcc          ; if (i is even) {
.rept 24
    stir v2, v3
.endr
    s_andn2_b64 exec, s[6:7], exec          ; } else {
.rept 24
    shake v2, v3
.endr
    s_mov_b64 exec, s[6:7]                  ; }

    global_store_dword v1, v2, s[4:5]
    s_endpgm
