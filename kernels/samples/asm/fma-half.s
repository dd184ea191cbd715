; A chain of fused multiply-adds in half:  y = x[i];  DEPTH times  y = y * a + x[i]
; A half uses 16 bits of a 32-bit lane, and its instruction takes as long as a float's.
;
; Arguments: half *x, half *y, u32 n, half a. Blocks of 256 threads, one thread an element.

.ifndef DEPTH
.set DEPTH, 1024                              ; multiply-adds for each element
.endif

    s_load_dwordx4 s[4:7], s[0:1], 0          ; x, y
    s_load_dwordx2 s[8:9], s[0:1], 16         ; n, a
    s_lshl_b32 s2, s2, 8                      ; block * 256
    v_add_u32 v0, s2, v0                      ; i = block * 256 + thread
    s_waitcnt lgkmcnt(0)                      ; the arguments have arrived
    v_cmp_gt_u32 vcc, s8, v0                  ; i < n?
    s_and_b64 exec, exec, vcc                 ; the other lanes sit out
    s_cbranch_execz done

    v_lshlrev_b32 v0, 1, v0                   ; 2 bytes a half
    global_load_ushort v1, v0, s[4:5]         ; x[i]
    s_waitcnt vmcnt(0)
    v_mov_b32 v2, v1                          ; y = x[i]

.if DEPTH >= 32
    s_mov_b32 s10, DEPTH / 32 - 1
chain:
  .rept 32
    v_fma_f16 v2, v2, s9, v1                  ; one half a lane
  .endr
    s_sub_u32 s10, s10, 1
    s_cbranch_scc0 chain                      ; until the count goes below zero
.endif
  .rept DEPTH % 32
    v_fma_f16 v2, v2, s9, v1                  ; the steps left over
  .endr

    global_store_short v0, v2, s[6:7]         ; y[i]
done:
    s_endpgm
