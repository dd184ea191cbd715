; An experiment, which is not marked: one load, whose lanes are STRIDE bytes apart.
; Its one argument is a buffer of 16 * STRIDE words or more. Try -D STRIDE=16.
.ifndef STRIDE
.set STRIDE, 4
.endif

    s_load_dwordx2 s[4:5], s[0:1], 0
    v_mul_u32_u24 v0, STRIDE, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v0, s[4:5]
    s_waitcnt vmcnt(0)
    s_endpgm
