; The classic first benchmark of half2, here with two scalar half adds.
; fill sets n pairs to (1.5, 1.5); double, launched many times, adds each pair to itself.
; With 1,024 pairs a launch costs far more than the kernel does, whatever the type.
;
; Both take half2 *x, half2 *y, u32 n. Blocks of 1,024 threads, one thread a pair.

.text
.globl fill
.p2align 8
.type fill, @function
fill:
    s_load_dwordx4 s[4:7], s[0:1], 0          ; x, y
    s_load_dword s8, s[0:1], 16               ; n
    s_lshl_b32 s2, s2, 10
    v_add_u32 v0, s2, v0                      ; i = block * 1024 + thread
    s_waitcnt lgkmcnt(0)
    v_cmp_gt_u32 vcc, s8, v0                  ; i < n?
    s_and_b64 exec, exec, vcc
    v_lshlrev_b32 v0, 2, v0                   ; 4 bytes a pair
    v_mov_b32 v1, 0x3e003e00                  ; 1.5 in both halves
    global_store_dword v0, v1, s[4:5]         ; x[i]
    s_endpgm

.globl double
.p2align 8
.type double, @function
double:
    s_load_dwordx4 s[4:7], s[0:1], 0          ; x, y
    s_load_dword s8, s[0:1], 16               ; n
    s_lshl_b32 s2, s2, 10
    v_add_u32 v0, s2, v0                      ; i = block * 1024 + thread
    s_waitcnt lgkmcnt(0)
    v_cmp_gt_u32 vcc, s8, v0                  ; i < n?
    s_and_b64 exec, exec, vcc
    v_lshlrev_b32 v0, 2, v0                   ; 4 bytes a pair
    global_load_dword v1, v0, s[4:5]          ; x[i]
    s_waitcnt vmcnt(0)
    v_add_f16 v2, v1, v1                      ; the low half, and then the high half beside it
    v_add_f16_sdwa v2, v1, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1 src1_sel:WORD_1
    global_store_dword v0, v2, s[6:7]         ; y[i]
    s_endpgm

; A descriptor tells the hardware what a kernel's waves need.
.rodata
.irp kernel, fill, double
.p2align 6
.amdhsa_kernel \kernel
    .amdhsa_user_sgpr_kernarg_segment_ptr 1   ; s[0:1] = the arguments; s2 = the block follows
    .amdhsa_kernarg_size 20
    .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
    .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
.end_amdhsa_kernel
.endr
