; A dot product in half. Block b sums x[i] * y[i] over its chunk of the elements into out[b].
; A second launch, of one block, adds up those sums as their dot product with a vector of ones.
;
; Arguments: half *x, half *y, half *out, u32 n, u32 chunk.
; Blocks of 256 threads, with 512 bytes of LDS.

    s_load_dwordx8 s[4:11], s[0:1], 0         ; x, y, out, n, chunk
.ifdef GFX803
    s_mov_b32 m0, -1                          ; gfx803 checks LDS addresses against m0
.endif
    v_mov_b32 v2, 0                           ; this thread's sum
    s_waitcnt lgkmcnt(0)
    s_mul_i32 s12, s2, s11                    ; where the chunk starts
    s_add_u32 s13, s12, s11
    s_min_u32 s13, s13, s10                   ; and where it ends
    v_add_u32 v1, s12, v0                     ; i = start + thread

; Each thread takes every 256th element, so that a wave's loads are neighbours.
accumulate:
    v_cmp_gt_u32 vcc, s13, v1                 ; i < end?
    s_and_b64 exec, exec, vcc                 ; lanes drop out as they finish
    s_cbranch_execz reduce
    v_lshlrev_b32 v3, 1, v1                   ; 2 bytes a half
    global_load_ushort v4, v3, s[4:5]         ; x[i]
    global_load_ushort v5, v3, s[6:7]         ; y[i]
    v_add_u32 v1, 256, v1
    s_waitcnt vmcnt(0)
    v_fma_f16 v2, v4, v5, v2
    s_branch accumulate

; A tree in LDS: 128 threads add in a partner's sum, then 64, and so on down to one.
reduce:
    s_mov_b64 exec, -1                        ; all lanes again
    v_lshlrev_b32 v1, 1, v0                   ; this thread's place in LDS
    s_mov_b32 s12, 128 * 2                    ; bytes from there to the partner's
fold:
    ds_write_b16 v1, v2
    s_waitcnt lgkmcnt(0)
    s_barrier                                 ; every wave has written
    v_cmp_gt_u32 vcc, s12, v1                 ; the lower half carries on
    s_and_b64 exec, exec, vcc
    v_add_u32 v3, s12, v1
    ds_read_u16 v3, v3                        ; the partner's sum
    s_waitcnt lgkmcnt(0)
    v_add_f16 v2, v2, v3
    s_lshr_b32 s12, s12, 1
    s_cmp_ge_u32 s12, 2
    s_cbranch_scc1 fold

    v_lshlrev_b32 v1, 1, s2                   ; only thread 0 is left
    global_store_short v1, v2, s[8:9]         ; out[block]
    s_endpgm
