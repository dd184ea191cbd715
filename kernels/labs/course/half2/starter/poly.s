; x[i] = a polynomial of degree 31 at x[i], by Horner's rule: y = 0; for each c: y = y * x + c.
;
; Arguments: half *x, half c[32]. Blocks of 256 threads, and two neighbouring elements for each thread.
; The data is half already, but this version does its arithmetic in float.

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshl_add_u32 v0, s2, 8, v0
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    s_load_dwordx16 s[16:31], s[6:7], 0     ; two coefficients in each, the earlier in the low half
    global_load_dword v1, v0, s[4:5]        ; two elements
    v_mov_b32 v4, 0                         ; y for the first
    v_mov_b32 v5, 0                         ; y for the second
    s_waitcnt vmcnt(0) lgkmcnt(0)
    v_cvt_f32_f16 v2, v1
    v_cvt_f32_f16_sdwa v3, v1 src0_sel:WORD_1

.set k, 16
.rept 16
    v_cvt_f32_f16 v6, s[k]
    v_fma_f32 v4, v4, v2, v6
    v_fma_f32 v5, v5, v3, v6
    v_cvt_f32_f16_sdwa v6, s[k] src0_sel:WORD_1
    v_fma_f32 v4, v4, v2, v6
    v_fma_f32 v5, v5, v3, v6
    .set k, k + 1
.endr

    v_cvt_f16_f32 v4, v4
    v_cvt_f16_f32 v5, v5
    v_pack_b32_f16 v4, v4, v5
    global_store_dword v0, v4, s[4:5]
    s_endpgm
