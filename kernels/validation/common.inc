; Shared by the validation kernels. GFX9 is 1 or 0.

; A 64-bit address: v[\to : \to+1] = s[\base : \base+1] + \offset.
.macro point to, base, offset
  v_mov_b32 v[\to+1], s[\base+1]
  .if GFX9
    v_add_co_u32 v[\to], vcc, s[\base], \offset
    v_addc_co_u32 v[\to+1], vcc, 0, v[\to+1], vcc
  .else
    v_add_u32 v[\to], vcc, s[\base], \offset
    v_addc_u32 v[\to+1], vcc, 0, v[\to+1], vcc
  .endif
.endm

.macro add32 to, a, b
  .if GFX9
    v_add_u32 \to, \a, \b
  .else
    v_add_u32 \to, vcc, \a, \b
  .endif
.endm

; Loads \dwords dwords from v[\at : \at+1] into the registers from v[\to] on.
.macro load dwords, to, at
  .if \dwords == 1
    flat_load_dword v[\to], v[\at:\at+1]
  .elseif \dwords == 2
    flat_load_dwordx2 v[\to:\to+1], v[\at:\at+1]
  .else
    flat_load_dwordx4 v[\to:\to+3], v[\at:\at+1]
  .endif
.endm

; Closes a loop that runs s8 times.
.macro until_done label
  s_sub_u32 s8, s8, 1
  s_cmp_lg_u32 s8, 0
  s_cbranch_scc1 \label
.endm
