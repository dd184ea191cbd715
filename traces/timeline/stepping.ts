// One wave in enough detail to step through it, forwards and back.
import { EXEC, M0, SGPR_COUNT, VCC } from '../../isa/registers.ts';
import { LANES } from '../../isa/targets.ts';
import type { Dispatch, Effects, Step, Wave } from '../../sim/execute/contract.ts';
import type { Level, Sink } from '../../sim/execute/sink.ts';
import { hasLane } from '../../sim/timing/memory/lanes.ts';
import type { RegisterValue } from '../registers.ts';
import { WaveLog, type WaveReport } from '../wave-log.ts';

export const STEPS_RECORDED = 5000;
export const NO_ADDRESS = -1;

export interface SteppingOptions {
  readonly wave: number;
  /** The window of issue cycles to record. */
  readonly from?: number;
  readonly to?: number;
  readonly steps?: number;
}

/** What one memory instruction did. */
export interface LaneAccess {
  /** The index of its step. */
  readonly index: number;
  readonly space: 'lds' | 'memory' | 'scalar';
  /** For each lane, the offset in LDS or the physical address, or `NO_ADDRESS`. */
  readonly addresses: readonly number[];
  /** Each lane moves `bytes` there, `parts` times, `partStride` bytes apart. */
  readonly bytes: number;
  readonly parts: number;
  readonly partStride: number;
  readonly atomic: boolean;
  // The rest need timing.
  readonly end?: number;
  readonly level?: Level;
  readonly requests?: number;
  readonly conflictCycles?: number;
}

export interface Stepping extends Omit<WaveReport, 'registers'> {
  /** The registers that held a value before the first of `steps`. */
  readonly before: readonly RegisterValue[];
  readonly accesses: readonly LaneAccess[];
}

function laneAccess(index: number, step: Step, effects: Effects): LaneAccess | undefined {
  const { unit, meaning } = step.instruction.row;
  if (unit !== 'lds' && unit !== 'vmem' && unit !== 'smem') return undefined;
  const { bytes, parts, partStride, memoryLow, memoryHigh, ldsLow, ldsHigh } = effects;
  if (bytes === 0) return undefined;
  const shape = { index, bytes, parts, partStride, atomic: meaning.kind === 'atomic' };
  if (unit === 'smem') return { ...shape, space: 'scalar', addresses: [effects.addresses[0]] };
  const inLds = unit === 'lds' || ((memoryLow | memoryHigh) === 0 && (ldsLow | ldsHigh) !== 0);
  const [low, high] = inLds ? [ldsLow, ldsHigh] : [memoryLow, memoryHigh];
  const addresses = Array.from({ length: LANES }, (_, lane) =>
    hasLane(low, high, lane) ? effects.addresses[lane] : NO_ADDRESS,
  );
  return { ...shape, space: inLds ? 'lds' : 'memory', addresses };
}

/** Hears what a `WaveLog` leaves out: the registers at the start, and each lane's address. */
class Details implements Sink {
  readonly accesses: LaneAccess[] = [];
  before: RegisterValue[] | undefined;
  /** Whether there is nothing more to record. */
  isFull = false;
  private dispatch: Dispatch | undefined;
  private following: Wave | undefined;
  private now = 0;
  private issued = 0;
  private kept = 0;

  constructor(private readonly options: Required<SteppingOptions>) {}

  launchStart(dispatch: Dispatch): void {
    this.dispatch ??= dispatch;
  }

  waveStart(wave: Wave, _place: unknown, cycle: number): void {
    if (wave.id !== this.options.wave || this.isFull) return;
    this.following = wave;
    this.now = cycle;
  }

  stall(wave: Wave, _step: Step, _reason: unknown, cycle: number, cycles: number): void {
    if (wave === this.following) this.now = cycle + cycles;
  }

  beforeIssue(wave: Wave): void {
    if (wave !== this.following) return;
    const { from, to, steps } = this.options;
    if (this.kept === steps || this.now > to) this.waveEnd(wave);
    else if (this.now >= from) this.before ??= this.registersOf(wave);
  }

  issue(wave: Wave, step: Step, cycle: number, cycles: number, effects: Effects): void {
    if (wave !== this.following) return;
    this.now = cycle + cycles;
    const index = this.issued++;
    if (!this.before) return;
    this.kept++;
    const access = laneAccess(index, step, effects);
    if (access) this.accesses.push(access);
  }

  complete(
    wave: Wave,
    _step: Step,
    end: number,
    level: Level,
    requests: number,
    conflictCycles: number,
  ): void {
    if (wave !== this.following) return;
    const last = this.accesses.at(-1);
    if (last?.index === this.issued - 1) {
      Object.assign(last, { end, level, requests, conflictCycles });
    }
  }

  waveEnd(wave: Wave): void {
    if (wave !== this.following) return;
    this.following = undefined;
    this.isFull = true;
  }

  private registersOf(wave: Wave): RegisterValue[] {
    const { definedAtStart, kernel } = this.dispatch as Dispatch;
    const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
    const isFirst = this.issued === 0;
    const sgprs = isFirst ? definedAtStart.sgprs : upTo(kernel.sgprs);
    const vgprs = isFirst ? definedAtStart.vgprs : upTo(kernel.vgprs);
    const scalar = (name: string, index: number): RegisterValue => ({
      name,
      format: 'hex',
      values: [wave.sgpr(index)],
    });
    const named = { vcc_lo: VCC, vcc_hi: VCC + 1, m0: M0, exec_lo: EXEC, exec_hi: EXEC + 1 };
    return [
      ...sgprs.filter((index) => index < SGPR_COUNT).map((index) => scalar(`s${index}`, index)),
      ...Object.entries(named).map(([name, index]) => scalar(name, index)),
      { name: 'scc', format: 'u32', values: [Number(wave.scc)] },
      ...vgprs.map((index): RegisterValue => {
        const values = upTo(LANES).map((lane) => wave.vgpr(index, lane));
        return { name: `v${index}`, format: isFirst ? 'u32' : 'hex', values };
      }),
    ];
  }
}

/** Follows one wave through the first launch that its sinks hear. */
export class SteppingRecorder {
  readonly sinks: readonly Sink[];
  private readonly log: WaveLog;
  private readonly details: Details;

  constructor({ wave, from = 0, to = Infinity, steps = STEPS_RECORDED }: SteppingOptions) {
    this.log = new WaveLog({ wave, from, to, steps });
    this.details = new Details({ wave, from, to, steps });
    this.sinks = [this.log, this.details];
  }

  /** Once this is true, a run made only for the recording can stop. */
  get isFull(): boolean {
    return this.details.isFull;
  }

  /** Absent if no such wave has started. */
  stepping(): Stepping | undefined {
    const report = this.log.report();
    if (!report) return undefined;
    const { registers, ...wave } = report;
    const { before = registers, accesses } = this.details;
    return { ...wave, before, accesses };
  }
}
