; An experiment, which is not marked: the first two steps of a sum across lanes, with DPP.
; Each lane starts with its own number.

    v_mov_b32 v1, v0
    s_nop 1                                 ; DPP may not read a register for two wait states
    v_add_u32 v1, v1, v1 row_shr:1 bound_ctrl:0
    s_nop 1
    v_add_u32 v1, v1, v1 row_shr:2 bound_ctrl:0
    s_endpgm
