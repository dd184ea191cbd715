; Each thread follows 32 links from element i, and then hashes the low byte of each stop, last first:
;     h = 0;  for each stop, backwards: h = rotate_right(h, 5) + (stop & 255)
;
; Arguments: u32 *links, u32 *out. Blocks of 256 threads.

.set ROW, 256 * 4                           ; the bytes that one stop of every thread takes
.amdgpu_lds stops, 32 * ROW                 ; the block's LDS, which starts at address 0

    s_load_dwordx4 s[4:7], s[0:1], 0
    v_lshlrev_b32 v1, 2, v0                 ; this thread's place in a row of the trail
    v_lshl_add_u32 v2, s2, 8, v0            ; y = i
    v_lshlrev_b32 v0, 2, v2                 ; its place in out
    s_waitcnt lgkmcnt(0)

.set stop, 0
.rept 32
    v_lshlrev_b32 v3, 2, v2
    global_load_dword v2, v3, s[4:5]        ; y = links[y]
    s_waitcnt vmcnt(0)
    ds_write_b32 v1, v2 offset:stop * ROW
    .set stop, stop + 1
.endr

    v_mov_b32 v2, 0
.rept 32
    .set stop, stop - 1
    ds_read_b32 v3, v1 offset:stop * ROW
    v_alignbit_b32 v2, v2, v2, 5
    s_waitcnt lgkmcnt(0)
    v_and_b32 v3, 255, v3
    v_add_u32 v2, v2, v3
.endr

    global_store_dword v0, v2, s[6:7]
    s_endpgm
