; A dot product in half2. Block b sums x[i] * y[i] over its chunk of the elements into out[b].
; A second launch, of one block, adds up those sums as their dot product with a vector of ones.
; Even and odd elements are summed apart, in the two halves of a lane, and meet at the very end.
;
; Arguments: half *x, half *y, half *out, u32 n, u32 chunk (even, unless there is one block).
; Blocks of 256 threads, with 1024 bytes of LDS.

    s_load_dwordx8 s[4:11], s[0:1], 0         ; x, y, out, n, chunk
.ifdef GFX803
    s_mov_b32 m0, -1                          ; gfx803 checks LDS addresses against m0
.endif
    v_mov_b32 v2, 0                           ; this thread's two sums
    s_waitcnt lgkmcnt(0)
    s_mul_i32 s12, s2, s11                    ; where the chunk starts
    s_add_u32 s13, s12, s11
    s_min_u32 s13, s13, s10                   ; and where it ends
    s_lshr_b32 s12, s12, 1                    ; the same two, counted in pairs
    s_lshr_b32 s14, s13, 1
    v_add_u32 v1, s12, v0                     ; i = start + thread

; Each thread takes every 256th pair, so that a wave's loads are neighbours.
accumulate:
    v_cmp_gt_u32 vcc, s14, v1                 ; i < end?
    s_and_b64 exec, exec, vcc                 ; lanes drop out as they finish
    s_cbranch_execz leftover
    v_lshlrev_b32 v3, 2, v1                   ; 4 bytes a pair
    global_load_dword v4, v3, s[4:5]          ; x[2i] and x[2i + 1]
    global_load_dword v5, v3, s[6:7]          ; y[2i] and y[2i + 1]
    v_add_u32 v1, 256, v1
    s_waitcnt vmcnt(0)
    v_pk_fma_f16 v2, v4, v5, v2
    s_branch accumulate

; An odd last element goes to the thread whose turn it is, paired with a zero.
leftover:
    s_mov_b64 exec, -1
    s_bitcmp1_b32 s13, 0                      ; is the end odd?
    s_cbranch_scc0 reduce
    v_cmp_eq_u32 vcc, s14, v1
    s_and_b64 exec, exec, vcc
    v_lshlrev_b32 v3, 2, v1
    global_load_ushort v4, v3, s[4:5]         ; fills the high half with zero
    global_load_ushort v5, v3, s[6:7]
    s_waitcnt vmcnt(0)
    v_pk_fma_f16 v2, v4, v5, v2

; A tree in LDS: 128 threads add in a partner's sums, then 64, and so on down to one.
reduce:
    s_mov_b64 exec, -1                        ; all lanes again
    v_lshlrev_b32 v1, 2, v0                   ; this thread's place in LDS
    s_mov_b32 s12, 128 * 4                    ; bytes from there to the partner's
fold:
    ds_write_b32 v1, v2
    s_waitcnt lgkmcnt(0)
    s_barrier                                 ; every wave has written
    v_cmp_gt_u32 vcc, s12, v1                 ; the lower half carries on
    s_and_b64 exec, exec, vcc
    v_add_u32 v3, s12, v1
    ds_read_b32 v3, v3                        ; the partner's sums
    s_waitcnt lgkmcnt(0)
    v_pk_add_f16 v2, v2, v3
    s_lshr_b32 s12, s12, 1
    s_cmp_ge_u32 s12, 4
    s_cbranch_scc1 fold

    v_lshrrev_b32 v3, 16, v2                  ; only thread 0 is left
    v_add_f16 v2, v2, v3                      ; even + odd
    v_lshlrev_b32 v1, 1, s2
    global_store_short v1, v2, s[8:9]         ; out[block]
    s_endpgm
