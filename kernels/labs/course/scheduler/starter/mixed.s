; The kernel that your schedulers run. It is here to be read: the lab uses its own copy.
;
; Arguments: u32 *links, u32 *out, u32 walker, u32 hops, u32 passes. Blocks of 256 threads.
; One block, the walker, hashes and loads by turns. All the others only compute.

.include "stir.inc"

    s_load_dwordx4 s[4:7], s[0:1], 0
    s_load_dwordx4 s[8:11], s[0:1], 16      ; s8 = walker, s9 = hops, s10 = passes
    v_mov_b32 v1, v0                        ; y = thread
    v_lshl_add_u32 v0, s2, 8, v0
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    s_cmp_eq_u32 s2, s8
    s_cbranch_scc1 walk

    v_cvt_f32_u32 v1, v1
compute:
.rept 32
    v_add_f32 v1, 1.0, v1                   ; stands for real arithmetic
.endr
    s_sub_u32 s10, s10, 1
    s_cmp_lg_u32 s10, 0
    s_cbranch_scc1 compute
    v_cvt_u32_f32 v1, v1
    s_branch done

walk:
.rept 10
    stir v1, v2
.endr
    v_and_b32 v1, 60, v1
    global_load_dword v1, v1, s[4:5] glc    ; y = one of 16 links, from L2
    s_sub_u32 s9, s9, 1
    s_cmp_lg_u32 s9, 0
    s_waitcnt vmcnt(0)
    s_cbranch_scc1 walk

done:
    global_store_dword v0, v1, s[6:7]
    s_endpgm
