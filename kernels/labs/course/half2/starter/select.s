; An experiment, which is not marked: which halves does a packed instruction read?
; v1 = (1, 2) and v2 = (10, 20), with the low half first.

    v_mov_b32 v1, 0x40003c00
    v_mov_b32 v2, 0x4d004900
    v_pk_add_f16 v3, v1, v2
    v_pk_add_f16 v4, v1, v2 op_sel_hi:[1,0]
    v_pk_add_f16 v5, v1, v2 op_sel:[0,1]
    v_pk_add_f16 v6, v1, v2 op_sel:[1,0] op_sel_hi:[0,1] neg_lo:[1,0]
    s_endpgm
