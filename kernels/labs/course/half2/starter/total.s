; out[thread] = the sum of 512 halves, as a float, to within 0.01%.
;
; Arguments: half2 x[256][64], float *out. One block of 64 threads, and one column for each thread.
; This version adds in half2, and is not accurate enough.

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    v_mov_b32 v1, v0
    v_mov_b32 v2, 0                         ; the sums of the low and of the high halves
    s_mov_b32 s8, 0
    s_waitcnt lgkmcnt(0)

row:
    global_load_dword v3, v1, s[4:5]
    v_add_u32 v1, 256, v1
    s_waitcnt vmcnt(0)
    v_pk_add_f16 v2, v2, v3
    s_add_u32 s8, s8, 1
    s_cmp_lt_u32 s8, 256
    s_cbranch_scc1 row

    v_cvt_f32_f16_sdwa v3, v2 src0_sel:WORD_1
    v_cvt_f32_f16 v2, v2
    v_add_f32 v2, v2, v3
    global_store_dword v0, v2, s[6:7]
    s_endpgm
