; if (x[i] > limit) { x[i] = limit; counts[i] += 1; }
;
; Arguments: u32 *x, u32 *counts, u32 limit. Blocks of 256 threads, and one element for each thread.
; This is right, but it is a CPU's loop: each wave visits its 64 elements one at a time.

    s_load_dwordx4 s[4:7], s[0:1], 0        ; s[4:5] = x, s[6:7] = counts
    s_load_dword s8, s[0:1], 16             ; s8 = limit
    v_lshl_add_u32 v0, s2, 8, v0            ; i = block * 256 + thread
    v_lshlrev_b32 v0, 2, v0                 ; i * 4 bytes
    s_mov_b32 s9, 0                         ; the lane whose turn it is
    s_waitcnt lgkmcnt(0)

element:
    s_lshl_b64 exec, 1, s9                  ; that lane alone
    global_load_dword v1, v0, s[4:5]
    s_waitcnt vmcnt(0)
    v_readfirstlane_b32 s10, v1             ; x[i], as a scalar
    s_cmp_gt_u32 s10, s8
    s_cbranch_scc0 next                     ; if (x[i] > limit) {
    global_load_dword v2, v0, s[6:7]
    v_mov_b32 v1, s8
    global_store_dword v0, v1, s[4:5]       ;     x[i] = limit
    s_waitcnt vmcnt(0)
    v_add_u32 v2, 1, v2
    global_store_dword v0, v2, s[6:7]       ;     counts[i] += 1
next:                                       ; }
    s_add_u32 s9, s9, 1
    s_cmp_lt_u32 s9, 64
    s_cbranch_scc1 element
    s_endpgm
