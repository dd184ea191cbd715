; An experiment, which is not marked: threads below SPLIT run THEN instructions, and the rest ELSE.
; A wave jumps over a side that none of its lanes takes. Try -D SPLIT=32.
.ifndef SPLIT
.set SPLIT, 64
.endif
.ifndef THEN
.set THEN, 100
.endif
.ifndef ELSE
.set ELSE, 50
.endif

    v_cmp_gt_u32 vcc, SPLIT, v0
    s_and_saveexec_b64 s[6:7], vcc
    s_cbranch_execz otherwise
.rept THEN
    v_add_u32 v0, 1, v0
.endr
otherwise:
    s_andn2_b64 exec, s[6:7], exec
    s_cbranch_execz done
.rept ELSE
    v_sub_u32 v0, 1, v0
.endr
done:
    s_endpgm
