; y = y * a + x in half2, as one fused instruction or as a multiply and an add.
; The FLOPs are the same. Unfused, they take twice the cycles and are rounded twice.
;
; Arguments: half2 *x, half2 *y, u32 n, half2 a. Blocks of 256 threads, one thread a pair.

.ifndef FUSED
.set FUSED, 1                                 ; 0 for a multiply and an add
.endif
.ifndef PASSES
.set PASSES, 128                              ; of 8 steps each
.endif

    s_load_dwordx4 s[4:7], s[0:1], 0          ; x, y
    s_load_dwordx2 s[8:9], s[0:1], 16         ; n, a
    s_lshl_b32 s2, s2, 8                      ; block * 256
    v_add_u32 v0, s2, v0                      ; i = block * 256 + thread
    s_waitcnt lgkmcnt(0)                      ; the arguments have arrived
    v_cmp_gt_u32 vcc, s8, v0                  ; i < n?
    s_and_b64 exec, exec, vcc                 ; the other lanes sit out
    s_cbranch_execz done

    v_lshlrev_b32 v0, 2, v0                   ; 4 bytes a pair
    global_load_dword v1, v0, s[4:5]          ; x[i]
    v_mov_b32 v2, s9                          ; a
    s_mov_b32 s10, PASSES - 1
    s_waitcnt vmcnt(0)
    v_mov_b32 v3, v1                          ; y = x[i]
again:
.rept 8
  .if FUSED
    v_pk_fma_f16 v3, v3, v2, v1               ; 4 FLOPs a lane
  .else
    v_pk_mul_f16 v3, v3, v2                   ; 2 FLOPs a lane
    v_pk_add_f16 v3, v3, v1                   ; and 2 more
  .endif
.endr
    s_sub_u32 s10, s10, 1
    s_cbranch_scc0 again                      ; until the count goes below zero

    global_store_dword v0, v3, s[6:7]         ; y[i]
done:
    s_endpgm
