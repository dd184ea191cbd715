// The result of a sweep, as plain data: what --json prints, and what shards are merged from.

import { gigaPerSecond } from '../../sim/timing/device.ts';
import type { Bound } from '../../sim/timing/launch-timing.ts';
import { longestLaunch } from '../comparison.ts';
import { isTimed } from '../launch-report.ts';
import type { Report } from '../report.ts';
import { FLOAT_TYPES } from '../throughput.ts';

export const SWEEP_SCHEMA = 1;
export const MOST_POINTS = 10_000;

/** What a run that finished gives. Rates are by its cycles, without launch overhead. */
export interface Figures {
  readonly cycles: number;
  readonly seconds: number;
  readonly waveInstructions: number;
  /** Of its longest launch. */
  readonly bound: Bound;
  readonly wavesPerSimd: number;
  readonly gflops: number;
  readonly dramGBps: number;
  /** Operations for each DRAM byte. It and the roofs are absent without both of those. */
  readonly intensity?: number;
  readonly peakGflops?: number;
  readonly peakGBps?: number;
}

export interface Measurement extends Partial<Figures> {
  /** Why it could not run, stopped or gave a wrong result. */
  readonly error?: string;
}

export interface Point extends Measurement {
  /** Its place in the whole sweep. Kernels vary fastest, then the last axis. */
  readonly index: number;
  readonly kernel: string;
  /** One for each of the sweep's axes. */
  readonly values: readonly number[];
  /** The first kernel's time at the same values, over this one's. */
  readonly speedup?: number;
}

export interface Sweep {
  readonly schema: typeof SWEEP_SCHEMA;
  /** A hash of all that decides the results. Shards of one sweep share it. */
  readonly id: string;
  /** The devices, as people read them. */
  readonly machine: string;
  /** The first is the baseline. */
  readonly kernels: readonly string[];
  readonly axes: readonly string[];
  /** How many points the whole sweep has. A shard holds fewer. */
  readonly total: number;
  readonly points: readonly Point[];
}

function failureOf({ findings, expectations }: Report): string | undefined {
  const wrong = expectations.find(({ passed }) => !passed);
  if (findings.length > 0) return `${findings[0].message} [${findings[0].kind}]`;
  return wrong && `${wrong.buffer} is wrong in ${wrong.wrong} of ${wrong.count} elements`;
}

export function measurementOf(report: Report): Measurement {
  const { device, cycles, seconds, waveInstructions, throughput } = report;
  const error = failureOf(report);
  if (!report.complete || !cycles) return { error };
  const launches = report.launches.filter(isTimed);
  const operations = FLOAT_TYPES.reduce((sum, type) => sum + throughput[type].operations, 0);
  const bytes = launches.reduce(
    (sum, { traffic }) => sum + traffic.dramReadBytes + traffic.dramWrittenBytes,
    0,
  );
  const { bound, occupancy, roofline } = longestLaunch(report);
  const placed = roofline && bytes > 0;
  return {
    cycles,
    seconds,
    waveInstructions,
    bound,
    wavesPerSimd: occupancy.wavesPerSimd,
    gflops: gigaPerSecond(device, operations / cycles),
    dramGBps: gigaPerSecond(device, bytes / cycles),
    ...(placed && {
      intensity: operations / bytes,
      peakGflops: roofline.peakGflops,
      peakGBps: roofline.dramGBps,
    }),
    error,
  };
}

/** Puts the points in order, and gives a speed-up to each whose baseline is among them. */
export function completed(sweep: Sweep): Sweep {
  const { length } = sweep.kernels;
  const byIndex = new Map(sweep.points.map((point) => [point.index, point]));
  const points = [...byIndex.values()]
    .sort((a, b) => a.index - b.index)
    .map(({ speedup: _, ...point }) => {
      const baseline = byIndex.get(point.index - (point.index % length));
      if (length === 1 || !baseline?.seconds || !point.seconds) return point;
      return baseline.error || point.error
        ? point
        : { ...point, speedup: baseline.seconds / point.seconds };
    });
  return { ...sweep, points };
}
