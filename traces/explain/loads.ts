// How much work a run gave each part of the machine, read off that one run.
import { type Device, LINE_BYTES, SIMDS_PER_CU } from '../../sim/timing/device.ts';
import type { LaunchTiming } from '../../sim/timing/launch-timing.ts';
import type { InstructionReport } from '../instructions.ts';
import type { Cause, Part } from './types.ts';

export type Amounts = Partial<Record<Cause, number>>;

/** In the device's own cycles, summed over launches. */
export interface Load {
  /** Those for which its busiest copy worked: the run cannot be shorter. */
  busy: number;
  /** About the most that it can add to the run, which is when nothing hides any of it. */
  work: number;
  /** All its copies' cycles, by cause. */
  readonly amounts: Amounts;
}

/** The limits on memory traffic, as a sentence names them. */
const MEMORY_LIMITS = {
  dram: 'DRAM',
  l2: 'L2',
  address: 'the address units',
  scalarCache: 'the scalar cache',
  misses: "L1's misses in flight",
} as const;

export interface Loads {
  readonly parts: Readonly<Record<Part, Load>>;
  readonly memoryLimit: string;
}

export interface RanInstruction extends InstructionReport {
  /** The index of its launch in the report. */
  readonly launch: number;
  readonly role: Cause;
}

interface MeasuredLaunch {
  readonly timing: LaunchTiming;
  readonly instructions: readonly RanInstruction[];
}

/** A CU has so many lines in flight at most, each for as long as L2 or DRAM takes. */
function missCycles({ counts, busy, busiest }: LaunchTiming, device: Device): number {
  if (busy.address === 0) return 0;
  const dramLatency = (device.dramNanoseconds * device.clockMHz) / 1000;
  const lineCycles =
    (counts.l2Hits + counts.l2Misses) * device.l2Latency +
    (counts.dramReadBytes / LINE_BYTES) * dramLatency;
  const busiestShare = busiest.address / (busy.address * device.cus);
  return (busiestShare * lineCycles) / device.l1Misses;
}

function add(amounts: Amounts, cause: Cause, cycles: number): void {
  amounts[cause] = (amounts[cause] ?? 0) + cycles;
}

export function loadsOf(launches: readonly MeasuredLaunch[], device: Device): Loads {
  const idle = (): Load => ({ busy: 0, work: 0, amounts: {} });
  const parts = { scalar: idle(), lds: idle(), dispatch: idle(), vector: idle(), memory: idle() };
  const limits = { dram: 0, l2: 0, address: 0, scalarCache: 0, misses: 0 };
  const count = (part: Part, busy: number, work = busy): void => {
    parts[part].busy += busy;
    parts[part].work += work;
  };

  for (const { timing, instructions } of launches) {
    const { busy, busiest, counts } = timing;
    // Work spreads over the SIMDs as the ALUs' did.
    const unit = busy.valu > 0 ? 'valu' : 'salu';
    const busiestShare = busy[unit] && busiest[unit] / (busy[unit] * SIMDS_PER_CU * device.cus);
    let scalarCycles = 0;
    for (const { role, text, cycles, stalls } of instructions) {
      // Jumps and fresh conditions hold up a wave, though they keep no unit busy.
      const delays = (stalls.fetch ?? 0) + (stalls.dependency ?? 0);
      add(parts.scalar.amounts, 'overhead', delays);
      scalarCycles += delays;
      if (role === 'bytes' || role === 'lds') continue;
      const part = text.startsWith('v_') ? 'vector' : 'scalar';
      add(parts[part].amounts, role, cycles);
      if (part === 'scalar') scalarCycles += cycles;
    }
    count('vector', busiest.valu);
    count('scalar', busiest.salu, Math.max(busiest.salu, scalarCycles * busiestShare));

    count('lds', busiest.lds);
    const conflicts = counts.ldsConflictCycles;
    add(parts.lds.amounts, 'lds', Math.round(busy.lds * device.cus) - conflicts);
    add(parts.lds.amounts, 'conflicts', conflicts);

    count('dispatch', Math.min(busiest.dispatcher, timing.cycles));
    add(parts.dispatch.amounts, 'dispatch', busiest.dispatcher);

    const paths = { ...busiest, misses: missCycles(timing, device) };
    const names = Object.keys(limits) as (keyof typeof limits)[];
    for (const name of names) limits[name] += paths[name];
    const most = Math.min(timing.cycles, Math.max(...names.map((name) => paths[name])));
    count('memory', most);
    add(parts.memory.amounts, 'bytes', most);
  }
  const [[limit]] = Object.entries(limits).sort(([, a], [, b]) => b - a);
  return { parts, memoryLimit: MEMORY_LIMITS[limit as keyof typeof limits] };
}
