; y[i] = a * x[i] + y[i] in float: 12 bytes moved for one multiply-add, so memory sets the pace.
;
; Arguments: float *x, float *y, u32 n, float a. Blocks of 256 threads, one thread an element.

    s_load_dwordx4 s[4:7], s[0:1], 0          ; x, y
    s_load_dwordx2 s[8:9], s[0:1], 16         ; n, a
    s_lshl_b32 s2, s2, 8                      ; block * 256
    v_add_u32 v0, s2, v0                      ; i = block * 256 + thread
    s_waitcnt lgkmcnt(0)                      ; the arguments have arrived
    v_cmp_gt_u32 vcc, s8, v0                  ; i < n?
    s_and_b64 exec, exec, vcc                 ; the other lanes sit out
    s_cbranch_execz done

    v_lshlrev_b32 v0, 2, v0                   ; 4 bytes a float
    global_load_dword v1, v0, s[4:5]          ; x[i]
    global_load_dword v2, v0, s[6:7]          ; y[i], in flight at the same time
    s_waitcnt vmcnt(0)
    v_fma_f32 v2, s9, v1, v2
    global_store_dword v0, v2, s[6:7]         ; y[i]
done:
    s_endpgm
