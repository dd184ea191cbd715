; The kernel that your schedulers run. It is here to be read: the lab uses its own copy.
;
; Arguments: u32 *links, float *out, u32 hops, u32 passes. Blocks of 256 threads.
; A wave first follows links, which is nearly all waiting. Then it computes, and never waits.

    s_load_dwordx4 s[4:7], s[0:1], 0
    s_load_dwordx2 s[8:9], s[0:1], 16
    v_lshl_add_u32 v1, s2, 8, v0            ; y = i
    v_lshlrev_b32 v0, 2, v1
    s_waitcnt lgkmcnt(0)

follow:
    v_lshlrev_b32 v1, 2, v1
    global_load_dword v1, v1, s[4:5]        ; y = links[y]
    s_sub_u32 s8, s8, 1
    s_cmp_lg_u32 s8, 0
    s_waitcnt vmcnt(0)
    s_cbranch_scc1 follow

    v_cvt_f32_u32 v1, v1
compute:
.rept 16
    v_add_f32 v1, 1.0, v1
.endr
    s_sub_u32 s9, s9, 1
    s_cmp_lg_u32 s9, 0
    s_cbranch_scc1 compute

    global_store_dword v0, v1, s[6:7]
    s_endpgm
