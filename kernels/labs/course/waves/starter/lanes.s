; An experiment, which is not marked: ADDS additions, with LIVE lanes live.
; Change them here, or on the command line: -D LIVE=16 -D ADDS=200.
.ifndef LIVE
.set LIVE, 64
.endif
.ifndef ADDS
.set ADDS, 100
.endif

    v_mov_b32 v1, 0
    v_cmp_gt_u32 vcc, LIVE, v0              ; a bit for each lane: is LIVE > thread?
    s_and_b64 exec, exec, vcc
.rept ADDS
    v_add_f32 v1, 1.0, v1
.endr
    s_endpgm
