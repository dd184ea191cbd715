// Small kernels whose figures can be worked out by hand, through the library.
import { describe, expect, test } from 'vitest';
import { run, trace } from '../../bin/library.ts';
import { formatWord } from '../../traces/registers.ts';

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const kernel = (lines, launch = {}, buffers = {}) => ({
  code: `${lines.join('\n')}\ns_endpgm\n`,
  buffers,
  launches: [{ grid: 1, block: 64, args: Object.keys(buffers), ...launch }],
});
const launchOf = async (...args) => (await trace(...args)).report.launches[0];
const POINTER = ['s_load_dwordx2 s[8:9], s[0:1], 0', 's_waitcnt lgkmcnt(0)'];
const WORDS = { x: { type: 'u32', count: 4096 } };

describe('throughput', () => {
  test('counts live lanes, multiply-adds as two and packed ones as four', async () => {
    const lines = [
      'v_pk_fma_f16 v1, v1, v1, v1',
      'v_add_f16 v1, v1, v1',
      's_mov_b64 exec, 7',
      'v_fma_f32 v1, v1, v1, v1',
      'v_add_u32 v1, v1, v1',
    ];
    const { throughput, cycles, waves } = await launchOf(kernel(lines, { block: 40, repeat: 3 }));
    expect(waves).toBe(3);
    expect(throughput.f16).toMatchObject({
      operations: 3 * 40 * 5,
      packedShare: 0.8,
      perCycle: 600 / cycles,
    });
    expect(throughput.f32.operations).toBe(3 * 3 * 2);
    // 64 CUs of 64 lanes, each doing a multiply-add a cycle.
    expect([throughput.f32.peakPerCycle, throughput.f16.peakPerCycle]).toEqual([8192, 16384]);
  });

  test('without packed math, the fp16 peak is that of fp32', async () => {
    const { throughput } = await launchOf(kernel(['v_add_f16 v1, v1, v1']), { device: 'r9nano' });
    expect(throughput.f16).toMatchObject({ peakPerCycle: 8192, packedShare: 0 });
  });

  test('a stream lies under the memory roof, and a long chain under the compute roof', async () => {
    const stream = await launchOf({ sample: 'axpy-float', size: 2 ** 16 });
    const { dramReadBytes, dramWrittenBytes, loadedBytes, storedBytes } = stream.traffic;
    expect([loadedBytes, storedBytes]).toEqual([2 ** 19, 2 ** 18]);
    expect(stream.roofline.intensity).toBe(2 ** 17 / (dramReadBytes + dramWrittenBytes));
    expect(stream.roofline).toMatchObject({
      roof: 'memory',
      roofGflops: stream.roofline.intensity * 484,
    });
    const { roofline } = await launchOf({ sample: 'fma-half2', size: 4096 });
    expect(roofline.roof).toBe('compute');
    expect(roofline.roofGflops).toBeCloseTo(16384 * 1.546);
  });
});

describe('the profile', () => {
  test('a wait is charged to the load, not to the conflicting LDS read behind it', async () => {
    const lines = [
      ...POINTER,
      'v_lshlrev_b32 v1, 7, v0',
      'global_load_dword v2, v1, s[8:9]',
      'ds_read_b32 v3, v1',
      's_waitcnt vmcnt(0) lgkmcnt(0)',
    ];
    const { instructions } = await launchOf(kernel(lines, { lds: 8192 }, WORDS));
    const [load, read, wait] = instructions.slice(3);
    expect(wait.waitsFor).toEqual([{ pc: load.pc, line: 4, cycles: wait.stalls.vmcnt }]);
    expect(load.memory).toMatchObject({
      requests: 64,
      levels: { dram: 1 },
      waitCycles: wait.stalls.vmcnt,
    });
    // 32 lanes on one bank, twice over, where 2 cycles would have done.
    expect(read.memory).toMatchObject({ conflictCycles: 62, waitCycles: 0 });
  });

  test('lists what never ran, and grows with the code', async () => {
    const lines = [
      's_cmp_eq_u32 0, 0',
      's_cbranch_scc1 over',
      's_nop 0',
      'over:',
      '.rept 600',
      'v_rcp_f32 v1, v1',
      '.endr',
    ];
    const { instructions, waveCycles } = await launchOf(kernel(lines, { grid: 2 }));
    expect(instructions[2]).toMatchObject({ line: 3, count: 0, cycles: 0, stalls: {} });
    expect(instructions[3]).toMatchObject({ label: 'over', count: 2, cycles: 32 });
    expect(sum(instructions.map((row) => row.cycles + sum(Object.values(row.stalls))))).toBe(
      waveCycles,
    );
  });

  test('sums by source line', async () => {
    const lines = [
      '.file 1 "k.hip"',
      '.loc 1 7',
      'v_rcp_f32 v1, v1',
      '.loc 1 9',
      's_nop 0',
      '.loc 1 7',
      'v_mov_b32 v1, 0',
      '.loc 1 9',
    ];
    const { sourceLines } = await launchOf(kernel(lines));
    expect(sourceLines).toMatchObject([
      { file: 'k.hip', line: 7, count: 2, cycles: 16 + 4 },
      { line: 9, count: 2 },
    ]);
  });

  test('changes no cycle, and the report is plain data', async () => {
    const work = { sample: 'dot-half2', size: 65536 };
    const traced = await trace(work, { follow: { wave: 5, from: 100, to: 900 } });
    expect(traced.report.cycles).toBe((await run(work)).report.cycles);
    expect(JSON.parse(JSON.stringify(traced.report))).toEqual(traced.report);
    const { steps } = traced.report.launches[0].wave;
    expect(steps.length).toBeGreaterThan(0);
    expect(steps.every(({ cycle }) => cycle >= 100 && cycle <= 900)).toBe(true);
  });

  test('a what-if takes its cost away', async () => {
    const work = kernel(['v_cvt_f32_f16 v1, v0', 'v_add_f32 v1, v1, v1']);
    const free = await launchOf(work, { whatIf: ['free-conversions', 'no-launch-overhead'] });
    expect([
      free.instructions[0].cycles,
      free.instructions[1].cycles,
      free.overheadSeconds,
    ]).toEqual([0, 4, 0]);
  });
});

describe('one wave', () => {
  const lines = [
    'v_cvt_f32_u32 v1, v0',
    'v_cmpx_gt_u32 vcc, 66, v0',
    'v_add_f32 v1, 0.5, v1',
    's_add_u32 s5, -1, 1',
  ];
  const work = kernel(lines, { block: 100 });

  test('its steps tile its life, and show what each wrote', async () => {
    const { wave } = await launchOf(work, { follow: { wave: 1 } });
    expect(wave).toMatchObject({ id: 1, lanes: 36, instructions: 5 });
    let cycle = wave.start;
    for (const step of wave.steps) {
      expect(step.cycle).toBe(cycle + sum(Object.values(step.stalls)));
      cycle = step.cycle + step.cycles;
    }
    expect(cycle).toBe(wave.end);
    expect(wave.steps.map(({ exec }) => exec).slice(1, 3)).toEqual([
      '0000000fffffffff',
      '0000000000000003',
    ]);
    const written = wave.steps.map(({ writes }) => writes.map(({ name }) => name).join(' '));
    expect(written).toEqual(['v1', 'vcc_lo vcc_hi exec_lo exec_hi', 'v1', 's5 scc', '']);
  });

  test('its final registers, with or without timing', async () => {
    for (const functional of [false, true]) {
      const { wave } = await launchOf(work, { functional, follow: { wave: 1, steps: 0 } });
      const { format, values } = wave.registers.find(({ name }) => name === 'v1');
      expect(values.slice(0, 3).map((word) => formatWord(word, format))).toEqual([
        '64.5',
        '65.5',
        '66',
      ]);
      expect(wave.steps).toEqual([]);
    }
  });

  test('formats', () => {
    const formats = ['hex', 'f32', 'f16x2', 'f16', 'i32', 'u32'];
    expect(formats.map((format) => formatWord(0xc0003c00, format))).toEqual([
      'c0003c00',
      '-2.003662',
      '(1, -2)',
      '1',
      '-1073726464',
      '3221240832',
    ]);
    expect(formatWord(0, 'f64', 0x3ff80000)).toBe('1.5');
  });
});
