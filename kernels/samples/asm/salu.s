; y[block] = x[block] after DEPTH rounds of Marsaglia's xorshift. Every lane has the same value, so
; either unit can do the work. A CU's four SIMDs share one scalar unit, and take turns at it.
;
; Arguments: u32 *x, u32 *y. Blocks of 256 threads: four waves, one for each SIMD.

.ifndef SCALAR
.set SCALAR, 1                                ; 0 to use the vector unit
.endif
.ifndef DEPTH
.set DEPTH, 192                               ; rounds
.endif

    s_load_dwordx4 s[4:7], s[0:1], 0          ; x, y
    s_lshl_b32 s2, s2, 2                      ; 4 bytes a word
    s_mov_b32 s10, DEPTH - 1
    s_waitcnt lgkmcnt(0)
    s_load_dword s8, s[4:5], s2               ; x[block]
    s_waitcnt lgkmcnt(0)

.if SCALAR
again:
    s_lshl_b32 s9, s8, 13
    s_xor_b32 s8, s8, s9                      ; x ^= x << 13
    s_lshr_b32 s9, s8, 17
    s_xor_b32 s8, s8, s9                      ; x ^= x >> 17
    s_lshl_b32 s9, s8, 5
    s_xor_b32 s8, s8, s9                      ; x ^= x << 5
    s_sub_u32 s10, s10, 1
    s_cbranch_scc0 again                      ; until the count goes below zero
    v_mov_b32 v1, s8
.else
    v_mov_b32 v1, s8
again:
    v_lshlrev_b32 v2, 13, v1
    v_xor_b32 v1, v1, v2                      ; x ^= x << 13
    v_lshrrev_b32 v2, 17, v1
    v_xor_b32 v1, v1, v2                      ; x ^= x >> 17
    v_lshlrev_b32 v2, 5, v1
    v_xor_b32 v1, v1, v2                      ; x ^= x << 5
    s_sub_u32 s10, s10, 1
    s_cbranch_scc0 again                      ; until the count goes below zero
.endif

    v_cmp_eq_u32 vcc, 0, v0                   ; thread 0 writes the result
    s_and_b64 exec, exec, vcc
    v_mov_b32 v2, s2
    global_store_dword v2, v1, s[6:7]         ; y[block]
    s_endpgm
