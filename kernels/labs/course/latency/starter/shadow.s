; An experiment, which is not marked: WORK instructions between a load and its wait.
; Its one argument is a buffer of 64 words or more. Try -D WORK=100.
.ifndef WORK
.set WORK, 0
.endif

    s_load_dwordx2 s[4:5], s[0:1], 0
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_dword v1, v0, s[4:5]
.rept WORK
    v_add_u32 v0, 1, v0
.endr
    s_waitcnt vmcnt(0)
    s_endpgm
