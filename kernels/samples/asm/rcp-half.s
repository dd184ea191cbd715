; y[i] = 1 / x[i] in half. A reciprocal is a transcendental: 16 cycles where an add takes 4.
;
; Arguments: half *x, half *y, u32 n. Blocks of 256 threads, one thread an element.

    s_load_dwordx4 s[4:7], s[0:1], 0          ; x, y
    s_load_dword s8, s[0:1], 16               ; n
    s_lshl_b32 s2, s2, 8                      ; block * 256
    v_add_u32 v0, s2, v0                      ; i = block * 256 + thread
    s_waitcnt lgkmcnt(0)                      ; the arguments have arrived
    v_cmp_gt_u32 vcc, s8, v0                  ; i < n?
    s_and_b64 exec, exec, vcc                 ; the other lanes sit out
    s_cbranch_execz done

    v_lshlrev_b32 v0, 1, v0                   ; 2 bytes a half
    global_load_ushort v1, v0, s[4:5]         ; x[i]
    s_waitcnt vmcnt(0)
    v_rcp_f16 v1, v1
    global_store_short v0, v1, s[6:7]         ; y[i]
done:
    s_endpgm
