; y[i] = bits 8 to 11 of x[i], in two ways. The instruction saved hides behind the loads.
; A grid-stride loop lets a grid of any size cover all n words.
;
; Both take u32 *x, u32 *y, u32 n, u32 stride (the threads in the grid). Blocks of 256 threads.

.text
.globl bfe
.p2align 8
.type bfe, @function
bfe:
    s_load_dwordx4 s[4:7], s[0:1], 0          ; x, y
    s_load_dwordx2 s[8:9], s[0:1], 16         ; n, stride
    s_lshl_b32 s2, s2, 8                      ; block * 256
    v_add_u32 v0, s2, v0                      ; i = block * 256 + thread
    s_waitcnt lgkmcnt(0)                      ; the arguments have arrived
bfe_next:
    v_cmp_gt_u32 vcc, s8, v0                  ; i < n?
    s_and_b64 exec, exec, vcc                 ; lanes drop out as they finish
    s_cbranch_execz bfe_done
    v_lshlrev_b32 v1, 2, v0                   ; 4 bytes a word
    global_load_dword v2, v1, s[4:5]          ; x[i]
    v_add_u32 v0, s9, v0                      ; i += stride
    s_waitcnt vmcnt(0)
    v_bfe_u32 v2, v2, 8, 4                    ; 4 bits, from bit 8 up
    global_store_dword v1, v2, s[6:7]         ; y[i]
    s_branch bfe_next
bfe_done:
    s_endpgm

.globl shift
.p2align 8
.type shift, @function
shift:
    s_load_dwordx4 s[4:7], s[0:1], 0          ; x, y
    s_load_dwordx2 s[8:9], s[0:1], 16         ; n, stride
    s_lshl_b32 s2, s2, 8                      ; block * 256
    v_add_u32 v0, s2, v0                      ; i = block * 256 + thread
    s_waitcnt lgkmcnt(0)                      ; the arguments have arrived
shift_next:
    v_cmp_gt_u32 vcc, s8, v0                  ; i < n?
    s_and_b64 exec, exec, vcc                 ; lanes drop out as they finish
    s_cbranch_execz shift_done
    v_lshlrev_b32 v1, 2, v0                   ; 4 bytes a word
    global_load_dword v2, v1, s[4:5]          ; x[i]
    v_add_u32 v0, s9, v0                      ; i += stride
    s_waitcnt vmcnt(0)
    v_and_b32 v2, 0xf00, v2                   ; mask
    v_lshrrev_b32 v2, 8, v2                   ; and shift
    global_store_dword v1, v2, s[6:7]         ; y[i]
    s_branch shift_next
shift_done:
    s_endpgm

; A descriptor tells the hardware what a kernel's waves need.
.rodata
.irp kernel, bfe, shift
.p2align 6
.amdhsa_kernel \kernel
    .amdhsa_user_sgpr_kernarg_segment_ptr 1   ; s[0:1] = the arguments; s2 = the block follows
    .amdhsa_kernarg_size 24
    .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
    .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
.end_amdhsa_kernel
.endr
