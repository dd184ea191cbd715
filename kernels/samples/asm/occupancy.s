; Each thread follows HOPS links through a table in LDS. Every read waits for the one before, so
; only other waves can fill the time, and the LDS that a block claims decides how many there are:
; a CU's 64 KiB, handed out in units of 512 bytes, holds four blocks of 13,000 but five of 12,800.
;
; Arguments: u32 *links (256 of them), u32 *y, u32 n. Blocks of 256 threads, one thread a walk.

.ifndef LDS_BYTES
.set LDS_BYTES, 13000                         ; claimed by each block; the table takes 1,024
.endif
.ifndef HOPS
.set HOPS, 48                                 ; links that each thread follows
.endif

.text
.globl walk
.p2align 8
.type walk, @function
walk:
    s_load_dwordx4 s[4:7], s[0:1], 0          ; links, y
    s_load_dword s8, s[0:1], 16               ; n
.ifdef GFX803
    s_mov_b32 m0, -1                          ; gfx803 checks LDS addresses against m0
.endif
    v_lshlrev_b32 v1, 2, v0                   ; the walk starts at this thread's entry
    s_lshl_b32 s2, s2, 8                      ; block * 256
    v_add_u32 v0, s2, v0                      ; i = block * 256 + thread
    s_waitcnt lgkmcnt(0)                      ; the arguments have arrived
    global_load_dword v2, v1, s[4:5]          ; a link is the byte offset of another entry
    s_waitcnt vmcnt(0)
    ds_write_b32 v1, v2
    s_waitcnt lgkmcnt(0)
    s_barrier                                 ; the table is complete

    v_cmp_gt_u32 vcc, s8, v0                  ; i < n?
    s_and_b64 exec, exec, vcc                 ; the other lanes sit out
    s_cbranch_execz done
    s_mov_b32 s10, HOPS - 1
again:
    ds_read_b32 v1, v1
    s_waitcnt lgkmcnt(0)                      ; nothing else to do until it arrives
    s_sub_u32 s10, s10, 1
    s_cbranch_scc0 again                      ; until the count goes below zero

    v_lshlrev_b32 v0, 2, v0
    global_store_dword v0, v1, s[6:7]         ; y[i] = where the walk ended
done:
    s_endpgm

; A descriptor tells the hardware what a kernel's waves need.
.rodata
.p2align 6
.amdhsa_kernel walk
    .amdhsa_group_segment_fixed_size LDS_BYTES
    .amdhsa_user_sgpr_kernarg_segment_ptr 1   ; s[0:1] = the arguments; s2 = the block follows
    .amdhsa_kernarg_size 20
    .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
    .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
.end_amdhsa_kernel
