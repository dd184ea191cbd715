; c[i] = a[i] + b[i], for every i below n.
;
; Arguments: float *a, float *b, float *c, u32 n. Blocks of 256 threads.
; A wave starts with s[0:1] = the arguments' address, s2 = its block, v0 = each lane's thread.

    s_load_dwordx4 s[4:7], s[0:1], 0        ; s[4:5] = a, s[6:7] = b
    s_load_dwordx2 s[8:9], s[0:1], 16       ; s[8:9] = c
    s_load_dword s10, s[0:1], 24            ; s10 = n
    s_waitcnt lgkmcnt(0)

    ; 1. Make v0 the element's index: i = block * 256 + thread.

    ; 2. Turn off the lanes whose i is n or more.

    v_lshlrev_b32 v1, 2, v0                 ; i * 4 bytes
    global_load_dword v2, v1, s[4:5]        ; a[i]

    ; 3. Load b[i], wait for both loads, add them and store the sum in c[i].

    s_endpgm
