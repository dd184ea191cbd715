// The built-in devices, as data.
import type { Device } from './device.ts';
import { ESTIMATE, type ParameterName } from './parameters.ts';

export interface Board {
  readonly title: string;
  readonly device: Device;
  /** Where this board's source is not the parameter's usual one. */
  readonly sources: Readonly<Partial<Record<ParameterName, string>>>;
}

function derive(
  base: Board,
  title: string,
  changes: Partial<Device>,
  sources: Board['sources'] = {},
): Board {
  return {
    title,
    device: Object.freeze({ ...base.device, ...changes }),
    sources: { ...base.sources, ...sources },
  };
}

function estimates(...names: ParameterName[]): Board['sources'] {
  return Object.fromEntries(names.map((name) => [name, ESTIMATE]));
}

/** The classes that run on the f64 unit, whose fma runs at one `slowdown`th of the f32 rate. */
function doublePrecision(slowdown: number) {
  return {
    integer64Cycles: 2 * slowdown,
    add64Cycles: 2 * slowdown,
    multiply64Cycles: 4 * slowdown,
    transcendental64Cycles: 4 * slowdown,
  };
}

const vega64: Board = {
  title: 'Radeon RX Vega 64',
  sources: {},
  device: Object.freeze({
    name: 'vega64',
    target: 'gfx900',
    cus: 64,
    clockMHz: 1546,

    wavesPerSimd: 10,
    wavesPerCu: 40,
    groupsPerCu: 16,
    vgprsPerSimd: 256,
    vgprGranule: 4,
    sgprsPerSimd: 800,
    ldsKiB: 64,
    ldsGranule: 512,

    launchMicroseconds: 2.6,
    groupDispatchCycles: 4,
    waveDispatchCycles: 1,
    slotReuseCycles: 64,

    valuCycles: 4,
    valuDoubleCycles: 8,
    valuQuarterCycles: 16,
    transcendentalCycles: 16,
    multiply32Cycles: 16,
    fma32Cycles: 4,
    divide32Cycles: 16,
    ...doublePrecision(16),
    saluCycles: 4,
    saluDoubleCycles: 8,
    takenBranchCycles: 20,
    conditionDelayCycles: 4,
    scalarDelayCycles: 16,

    cusPerScalarCache: 3,
    instructionCacheKiB: 32,
    warmCode: 1,
    scalarCacheKiB: 16,
    scalarLatency: 40,
    scalarMissLatency: 190,
    scalarDwordCycles: 2,
    clockLatency: 41,

    ldsBanks: 32,
    ldsLatency: 50,
    ldsQueue: 4,
    ldsReadCycles: 2,
    ldsWrite32Cycles: 4,
    ldsWritePairCycles: 6,
    ldsWrite64Cycles: 8,
    ldsWrite128Cycles: 10,

    memoryQueue: 4,
    addressCoalescedCycles: 4,
    addressCycles: 16,
    address64Cycles: 16,
    addressScattered96Cycles: 32,
    l1KiB: 16,
    l1Latency: 128,
    l1Misses: 128,

    l2KiB: 4096,
    l2Latency: 276,
    l2Channels: 16,
    l2InterleaveBytes: 256,
    l2BytesPerCycle: 64,
    atomicCycles: 2,

    dramGBps: 484,
    dramReadEfficiency: 0.77,
    dramWriteEfficiency: 0.775,
    dramNanoseconds: 215,
  }),
};

const radeon7 = derive(
  vega64,
  'Radeon VII',
  {
    name: 'radeon7',
    target: 'gfx906',
    cus: 60,
    clockMHz: 1801,
    multiply32Cycles: 8,
    ...doublePrecision(4),
    dramGBps: 1024,
    dramReadEfficiency: 0.77,
    dramWriteEfficiency: 0.77,
    dramNanoseconds: 195,
  },
  {
    multiply32Cycles: 'gcnasm measure_ips_bench',
    dramReadEfficiency: 'clpeak',
    dramNanoseconds: 'ReFrame pointer_chase',
    ...estimates('dramWriteEfficiency'),
  },
);

const r9nano = derive(
  vega64,
  'Radeon R9 Nano',
  {
    name: 'r9nano',
    target: 'gfx803',
    clockMHz: 1000,
    fma32Cycles: 16,
    cusPerScalarCache: 4,
    address64Cycles: 18,
    l2KiB: 2048,
    dramGBps: 512,
    dramReadEfficiency: 0.89,
    dramWriteEfficiency: 0.74,
  },
  {
    dramReadEfficiency: 'clpeak',
    dramWriteEfficiency: 'BabelStream',
    ...estimates('launchMicroseconds', 'groupDispatchCycles', 'waveDispatchCycles'),
    ...estimates('clockLatency', 'ldsLatency', 'l1Latency', 'l2Latency', 'dramNanoseconds'),
    ...estimates('l2InterleaveBytes', 'l2BytesPerCycle'),
  },
);

/** The first of each target is that target's default. */
export const BOARDS: readonly Board[] = [
  vega64,
  derive(vega64, 'Radeon RX Vega 56', { name: 'vega56', cus: 56, clockMHz: 1474, dramGBps: 410 }),
  derive(vega64, 'Radeon Instinct MI25', { name: 'mi25', clockMHz: 1500 }),
  radeon7,
  derive(radeon7, 'Radeon Instinct MI50', {
    name: 'mi50',
    clockMHz: 1725,
    ...doublePrecision(2),
    dramReadEfficiency: 0.75,
    dramWriteEfficiency: 0.75,
  }),
  r9nano,
  derive(
    r9nano,
    'Radeon RX 480',
    {
      name: 'rx480',
      cus: 36,
      clockMHz: 1266,
      l2Channels: 8,
      dramGBps: 256,
      dramReadEfficiency: 0.81,
      dramWriteEfficiency: 0.735,
    },
    {
      dramReadEfficiency: 'AMD ROCr bandwidth test',
      dramWriteEfficiency: 'AMD ROCr bandwidth test',
      ...estimates('l2Channels'),
    },
  ),
];
