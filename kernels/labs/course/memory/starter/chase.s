; Times a pointer chase. Each entry of the ring holds the byte offset of the next, from offset 0 on.
;
; Arguments: u32 *ring, u32 *end, u32 *cycles, u32 warm, u32 steps. One thread.
; Follow `warm` links to fill the caches, then `steps` more with the clock running.
; Store the offset that you reach in end[0], and the cycles of the timed part in cycles[0].

    s_load_dwordx8 s[4:11], s[0:1], 0       ; s[4:5] ring, s[6:7] end, s[8:9] cycles, s10 warm, s11 steps
    v_mov_b32 v1, 0                         ; the offset. v0, the thread, is 0 too
    s_waitcnt lgkmcnt(0)

warm:
    global_load_dword v1, v1, s[4:5]
    s_waitcnt vmcnt(0)
    s_sub_u32 s10, s10, 1
    s_cmp_lg_u32 s10, 0
    s_cbranch_scc1 warm

    ; 1. Read the clock.

    ; 2. Follow `steps` more links.

    ; 3. Read the clock again, and put the difference in v2.
    v_mov_b32 v2, 0

    global_store_dword v0, v1, s[6:7]
    global_store_dword v0, v2, s[8:9]
    s_endpgm
