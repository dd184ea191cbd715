; z[i] = a complex polynomial of degree 15 at z[i]: y = 0; for each c: y = y * z + c.
; A complex number is a half2, with its real part in the low half.
;
; Arguments: half2 *z, half2 c[16]. Blocks of 256 threads, and one number for each thread.
;     y * z + c = (y.re, y.re) * (z.re, z.im) + (y.im, y.im) * (-z.im, z.re) + c
; This version is packed, but it spends half of its instructions on moving halves about.

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshl_add_u32 v0, s2, 8, v0
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    s_load_dwordx16 s[16:31], s[6:7], 0
    global_load_dword v1, v0, s[4:5]        ; (z.re, z.im)
    v_mov_b32 v3, 0                         ; y
    s_waitcnt vmcnt(0) lgkmcnt(0)
    v_alignbit_b32 v2, v1, v1, 16           ; (z.im, z.re)
    v_xor_b32 v2, 0x8000, v2                ; (-z.im, z.re)

.set k, 16
.rept 16
    v_pack_b32_f16 v4, v3, v3                   ; (y.re, y.re)
    v_pack_b32_f16 v5, v3, v3 op_sel:[1,1,0]    ; (y.im, y.im)
    v_pk_fma_f16 v4, v4, v1, s[k]
    v_pk_fma_f16 v3, v5, v2, v4
    .set k, k + 1
.endr

    global_store_dword v0, v3, s[4:5]
    s_endpgm
