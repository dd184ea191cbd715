// Expected cycles are CLRX's, and the issue rules are those of rocprof-compute's documentation.
import { describe, expect, it } from 'vitest';
import { cost, LOAD_POINTER, repeat, simulate } from './support.ts';

const ADD = 'v_add_f32 v2, v2, v3';
const FMA64 = 'v_fma_f64 v[2:3], v[2:3], v[2:3], v[2:3]';

describe('one wave', () => {
  it.each([
    ['vega64', ADD, 4],
    ['vega64', 'v_add_f16 v2, v2, v3', 4],
    ['vega64', 'v_pk_fma_f16 v2, v2, v3, v3', 4],
    ['vega64', 'v_swap_b32 v2, v3', 8],
    ['vega64', 'v_rcp_f16 v2, v2', 16],
    ['vega64', 'v_mul_lo_u32 v2, v2, v3', 16],
    ['mi50', 'v_mul_lo_u32 v2, v2, v3', 8],
    ['vega64', 'v_fma_f32 v2, v2, v3, v3', 4],
    ['r9nano', 'v_fma_f32 v2, v2, v3, v3', 16],
    ['vega64', FMA64, 64],
    ['radeon7', FMA64, 16],
    ['mi50', FMA64, 8],
    ['vega64', 's_add_u32 s9, s9, 1', 4],
    ['vega64', 's_or_saveexec_b64 s[8:9], 0', 8],
    ['vega64', 's_nop 3', 16],
    ['vega64', 's_sleep 2', 132],
    ['vega64', 's_branch 0', 20],
    ['vega64', 's_cbranch_execz 0', 4],
    ['vega64', 's_cmp_eq_u32 0, 1\ns_cbranch_scc1 0', 12],
    ['vega64', `${ADD}\ns_add_u32 s9, s9, 1`, 8],
    ['vega64', 'v_readfirstlane_b32 s8, v0\ns_add_u32 s9, s9, 1', 24],
  ])('on %s, %s takes %i cycles', (device, body, cycles) => {
    expect(cost(body, { device })).toBe(cycles);
  });

  it('pays as much for one live lane as for 64', () => {
    expect(cost(ADD, { setup: 's_mov_b64 exec, 1' })).toBe(4);
  });

  it('follows a changed parameter', () => {
    expect(cost('v_rcp_f32 v2, v2', { set: { transcendentalCycles: 8 } })).toBe(8);
  });

  it("charges a jump's refill to the instruction that it lands on", () => {
    const { stalls } = simulate(`s_branch 0\n${ADD}`);
    expect(stalls()).toMatchObject([{ name: 'v_add_f32', reason: 'fetch', cycle: 4, cycles: 16 }]);
  });

  it('reads the cycle of issue from s_memtime', () => {
    const { words, issues } = simulate(`${LOAD_POINTER}
      s_memtime s[12:13]
      v_mov_b32 v1, 0
      s_waitcnt lgkmcnt(0)
      v_mov_b32 v2, s12
      global_store_dword v1, v2, s[10:11]`);
    expect(words()[0]).toBe(issues('s_memtime')[0].cycle);
  });
});

describe('several waves', () => {
  it.each([
    [256, ADD, 4],
    [512, ADD, 8],
    [1024, ADD, 16],
    [512, `${ADD}\ns_add_u32 s9, s9, 1`, 8],
    [512, 's_nop 0', 4],
  ])('%i threads take %s in %i cycles', (block, body, cycles) => {
    expect(cost(body, { block })).toBe(cycles);
  });

  it('tell a lost turn from a busy unit', () => {
    // Waves 0 and 4 share SIMD 0. Wave 4 arrives at cycle 4, in wave 0's first instruction.
    const { waves } = simulate(repeat(2, 'v_rcp_f32 v2, v2'), { block: 320 });
    expect(waves[4].events.slice(0, 3)).toMatchObject([
      { reason: 'arbitration', cycles: 4 },
      { reason: 'busy', cycles: 24 },
      { kind: 'issue', cycle: 32 },
    ]);
  });

  const SLOW_FIRST_WAVE = `v_cmp_gt_u32 vcc, 64, v0\ns_cbranch_vccz meet\n${repeat(50, ADD)}`;

  it('wait at a barrier for the last', () => {
    const { issues, stalls } = simulate(`${SLOW_FIRST_WAVE}\nmeet: s_barrier`, { block: 256 });
    const arrival = issues('v_add_f32').at(-1).cycle + 4;
    expect(issues('s_barrier').map(({ cycle }) => cycle - arrival)).toEqual([0, 1, 2, 3]);
    const waited = stalls('s_barrier').filter(({ reason }) => reason === 'barrier');
    expect(waited.map(({ wave }) => wave).sort()).toEqual([1, 2, 3]);
  });

  it('pass a barrier once the others have ended', () => {
    const { issues, waves } = simulate(`${SLOW_FIRST_WAVE}\ns_endpgm\nmeet: s_barrier`, {
      block: 128,
    });
    expect(issues('s_barrier')).toMatchObject([{ wave: 1, cycle: waves[0].end + 1 }]);
  });
});

describe('instruction fetch', () => {
  const loop = (kib) => `s_mov_b32 s8, 3
    again:
    ${repeat(128 * kib, 'v_mad_f32 v2, v2, v2, v3')}
    s_sub_u32 s8, s8, 1
    s_cmp_lg_u32 s8, 0
    s_cbranch_scc1 again`;
  const set = { instructionCacheKiB: 2 };

  it('misses in a loop that is larger than the cache, and not in one that fits', () => {
    expect(simulate(loop(1), { set }).timing.counts.instructionMisses).toBe(0);
    const large = simulate(loop(4), { set });
    expect(large.timing.counts.instructionMisses).toBeGreaterThan(2 * 64);
    expect(large.cycles).toBeGreaterThan(3 * simulate(loop(4)).cycles);
  });

  it('pays for cold code in the first launch alone', () => {
    const [cold, warm] = simulate(loop(1), { set: { warmCode: 0 }, launches: 2 }).timings;
    expect(cold.counts.instructionMisses).toBeGreaterThanOrEqual(16);
    expect(cold.stalls.fetch).toBeGreaterThan(16 * 400);
    expect(warm.cycles).toBe(simulate(loop(1)).cycles);
  });
});

describe('the dispatcher', () => {
  it.each([
    [1, 4],
    [64, 4],
    [256, 4],
    [320, 5],
    [1024, 16],
  ])('starts a group of %i threads every %i cycles', (block, cycles) => {
    const [short, long] = [256, 512].map(
      (grid) => simulate('', { grid, block, traced: false }).cycles,
    );
    expect((long - short) / 256).toBe(cycles);
  });

  it('goes round the compute units, and spreads a group over the SIMDs', () => {
    const { waves } = simulate(repeat(20, ADD), { grid: 4, block: 128, set: { cus: 3 } });
    expect(waves.map(({ cu, simd }) => `${cu}.${simd}`).join(' ')).toBe(
      '0.0 0.1 1.0 1.1 2.0 2.1 0.2 0.3',
    );
  });

  it('takes twice as long for one group more than there are compute units', () => {
    const [even, oneMore] = [4, 5].map(
      (grid) =>
        simulate(repeat(400, ADD), { grid, block: 1024, set: { cus: 4 }, traced: false }).cycles,
    );
    expect(oneMore / even).toBeCloseTo(2, 1);
  });

  it.each([
    ['wave slots', '', {}, 40],
    ['VGPRs', 'v_mov_b32 v83, 0', {}, 12],
    ['LDS', '', { lds: 13_000 }, 16],
    ['barriers', '', { block: 128 }, 32],
  ])('keeps within %s', (_, line, settings, most) => {
    const { waves } = simulate(`${line}\ns_sleep 20`, {
      grid: 30,
      block: 256,
      set: { cus: 1 },
      ...settings,
    });
    const alive = (cycle) => waves.filter(({ start, end }) => start <= cycle && cycle < end).length;
    expect(Math.max(...waves.map(({ start }) => alive(start)))).toBe(most);
  });

  it('fills a slot again after slotReuseCycles', () => {
    const { waves } = simulate('s_sleep 3', {
      grid: 2,
      lds: 65_536,
      set: { cus: 1, slotReuseCycles: 100 },
    });
    expect(waves[1].start).toBe(waves[0].end + 100);
  });

  it('tells a wave where it is', () => {
    const { words } = simulate(
      `${LOAD_POINTER}
      s_getreg_b32 s8, hwreg(HW_REG_HW_ID, 4, 2)
      v_lshlrev_b32 v1, 2, v0
      v_mov_b32 v2, s8
      global_store_dword v1, v2, s[10:11]`,
      { block: 256 },
    );
    expect([0, 64, 128, 192].map((thread) => words()[thread])).toEqual([0, 1, 2, 3]);
  });

  it('refuses a group that cannot fit', () => {
    expect(() => simulate('v_mov_b32 v100, 0', { block: 1024 })).toThrow(/64 VGPRs/);
  });
});
