; An experiment, which is not marked: one LDS read, whose lanes are STRIDE words apart.
; Try -D STRIDE=2. It can be from 0 to 256.
.ifndef STRIDE
.set STRIDE, 1
.endif
.amdgpu_lds words, 65536

    v_mul_u32_u24 v0, 4 * STRIDE, v0
    ds_read_b32 v1, v0
    s_waitcnt lgkmcnt(0)
    s_endpgm
