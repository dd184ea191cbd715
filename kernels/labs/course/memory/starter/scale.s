; x[i] = 3 * x[i] + 1. A block of 256 threads has 4096 elements, so each thread has 16.
;
; Argument: u32 *x.
; It is shared out as it would be among a CPU's cores: each thread takes 16 neighbours.

    s_load_dwordx2 s[4:5], s[0:1], 0
    v_lshlrev_b32 v0, 6, v0                 ; thread * 16 elements * 4 bytes
    v_lshl_add_u32 v0, s2, 14, v0           ; + block * 4096 elements * 4 bytes
    v_mov_b32 v1, v0                        ; v0 is for loads, and v1 for stores
    s_waitcnt lgkmcnt(0)

.set k, 0
.rept 16
    global_load_dword v[2 + k], v0, s[4:5]
    v_add_u32 v0, 4, v0                     ; this thread's next element
    .set k, k + 1
.endr
    s_waitcnt vmcnt(0)

.set k, 0
.rept 16
    v_mad_u32_u24 v[2 + k], v[2 + k], 3, 1
    global_store_dword v1, v[2 + k], s[4:5]
    v_add_u32 v1, 4, v1
    .set k, k + 1
.endr
    s_endpgm
