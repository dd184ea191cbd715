; 32 rounds, each of which needs the sum of the whole block:
;     total = the sum of x over the block's 256 threads;  x = rotate_right(x, 7) ^ total
;
; Argument: u32 *x. Blocks of 256 threads, and one element for each thread.
; This version has no barriers, so its waves race.

.amdgpu_lds sums, 256 * 4                   ; the block's LDS, which starts at address 0

    s_load_dwordx2 s[4:5], s[0:1], 0
    v_lshlrev_b32 v1, 2, v0                 ; this thread's place in LDS
    v_lshl_add_u32 v2, s2, 10, v1           ; and in x
    v_mov_b32 v3, 0                         ; the place of sums[0]
    s_mov_b32 s6, 0                         ; the round
    s_waitcnt lgkmcnt(0)
    global_load_dword v4, v2, s[4:5]        ; x
    s_waitcnt vmcnt(0)

round:
    v_mov_b32 v5, v4                        ; this thread's part of the sum
    ds_write_b32 v1, v5                     ; sums[thread] = x
    s_waitcnt lgkmcnt(0)

.irp half, 128, 64, 32, 16, 8, 4, 2, 1
    v_cmp_gt_u32 vcc, \half, v0
    s_and_saveexec_b64 s[8:9], vcc          ; if (thread < half)
    ds_read_b32 v6, v1 offset:4 * \half
    s_waitcnt lgkmcnt(0)
    v_add_u32 v5, v5, v6
    ds_write_b32 v1, v5                     ;     sums[thread] += sums[thread + half]
    s_waitcnt lgkmcnt(0)
    s_mov_b64 exec, s[8:9]
.endr

    ds_read_b32 v5, v3                      ; total = sums[0]
    s_waitcnt lgkmcnt(0)

    v_alignbit_b32 v4, v4, v4, 7
    v_xor_b32 v4, v4, v5
    s_add_u32 s6, s6, 1
    s_cmp_lt_u32 s6, 32
    s_cbranch_scc1 round

    global_store_dword v2, v4, s[4:5]
    s_endpgm
