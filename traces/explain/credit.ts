// From the cycles that each part exposed to each cause's share of the gap.
import { sumOf } from '../instructions.ts';
import type { Amounts } from './loads.ts';
import { both, type Side } from './peel.ts';
import type { Trial } from './trial.ts';
import { ARITHMETIC, CAUSES, type Cause, type Pair, type Part, type Step } from './types.ts';

type ByCause = Record<Cause, number>;

export interface Credits {
  /** What the variant would gain by each cause if nothing hid it. */
  readonly possible: ByCause;
  readonly saved: ByCause;
  readonly busy: Pair<ByCause>;
  readonly exposed: Pair<ByCause>;
}

const zeros = (): ByCause => Object.fromEntries(CAUSES.map((cause) => [cause, 0])) as ByCause;
const clamp = (value: number, least: number, most: number): number =>
  Math.min(most, Math.max(least, value));

/** The sum of those that point the way of `sign`, as a size. */
function sizeTowards(sign: number, values: readonly number[]): number {
  return values.reduce((sum, value) => sum + Math.max(0, sign * value), 0);
}

/**
 * Arithmetic that only moved from one type to another is neither a gain nor a loss. Of what is
 * left, each new packed instruction has saved one other.
 */
function netArithmetic(changes: ByCause): void {
  const values = ARITHMETIC.map((cause) => changes[cause]);
  const net = values.reduce((sum, value) => sum + value);
  const packing = clamp(-changes.packed, 0, Math.max(0, net));
  const sign = Math.sign(net);
  const size = sizeTowards(sign, values);
  for (const cause of ARITHMETIC) {
    changes[cause] = size && ((net - packing) * Math.max(0, sign * changes[cause])) / size;
  }
  changes.packed += packing;
}

/** How much less work the variant gives a part, by cause. */
function changesIn(sides: Pair<Side>, part: Part): ByCause {
  const loads = both(sides, ({ trial }) => trial.parts[part]);
  const { scale } = sides[1];
  const changes = zeros();
  // DRAM does not follow the clock.
  if (part === 'memory') return { ...changes, bytes: loads[0].work - scale * loads[1].work };

  // Amounts count as if both kernels spread them as widely as the one that does so best.
  const shares = loads.map(({ work, amounts }) => (work > 0 ? work / sumOf(amounts) : Infinity));
  const share = Math.min(...shares);
  for (const cause of CAUSES) {
    changes[cause] = share * ((loads[0].amounts[cause] ?? 0) - (loads[1].amounts[cause] ?? 0));
  }
  netArithmetic(changes);
  const uneven = loads[0].work - loads[1].work - sumOf(changes);
  changes[part === 'dispatch' ? 'dispatch' : 'spread'] += uneven;
  changes.clock = (1 - scale) * loads[1].work;
  return changes;
}

/** Changes against the net one count as far as the part is exposed; the others make up the sum. */
function shareOut(credit: number, changes: ByCause, exposure: number, saved: ByCause): void {
  const values = Object.values(changes);
  const sign = sumOf(changes) < 0 ? -1 : 1;
  const [along, against] = [sizeTowards(sign, values), sizeTowards(-sign, values)];
  const factor = along && (Math.abs(credit) + exposure * against) / along;
  for (const cause of CAUSES) {
    saved[cause] += changes[cause] * (sign * changes[cause] > 0 ? factor : exposure);
  }
}

function spreadOver(amounts: Amounts, cycles: number, into: ByCause): void {
  const all = sumOf(amounts);
  for (const cause of CAUSES) into[cause] += all && (cycles * (amounts[cause] ?? 0)) / all;
}

/** Rounds to whole cycles. Latency takes all that is left of the total. */
function settle(cycles: ByCause, total: number): void {
  for (const cause of CAUSES) cycles[cause] = Math.round(cycles[cause]) || 0;
  cycles.latency = total - (sumOf(cycles) - cycles.latency);
}

function dramShareOfWaits({ ran, report: { device } }: Trial): number {
  const dramLatency = (device.dramNanoseconds * device.clockMHz) / 1000;
  let [all, inDram] = [0, 0];
  for (const { memory } of ran) {
    if (!memory?.waitCycles) continue;
    const reached = (memory.levels.dram ?? 0) / sumOf(memory.levels);
    all += memory.waitCycles;
    inDram += memory.waitCycles * Math.min(1, (reached * dramLatency) / memory.latency);
  }
  return all && inDram / all;
}

export function totalOf({ cycles, overhead }: Side): number {
  return Math.round(cycles) + Math.round(overhead);
}

/**
 * A part gets no more credit than its own work changed by, and the rest passes to the busier
 * parts. What none can claim first shrinks credits of the other sign, which were overstated.
 */
function claimsOf(steps: readonly Step[], nets: readonly number[]): number[] {
  let unclaimed = 0;
  const claim = (least: number, most: number): number => {
    const credit = clamp(unclaimed, least, most);
    unclaimed -= credit;
    return credit;
  };
  const credits = steps.map(({ exposed: [before, after] }, at) => {
    unclaimed += before - after;
    return claim(clamp(nets[at], -after, 0), clamp(nets[at], 0, before));
  });
  return credits.map((credit) => credit + claim(Math.min(0, -credit), Math.max(0, -credit)));
}

export function creditsOf(sides: Pair<Side>, steps: readonly Step[]): Credits {
  const [possible, saved] = [zeros(), zeros()];
  const [busy, exposed] = [both(sides, zeros), both(sides, zeros)];
  const changes = steps.map(({ part }) => changesIn(sides, part));
  const claims = claimsOf(steps, changes.map(sumOf));
  for (const [at, step] of steps.entries()) {
    const work = both(sides, ({ trial, scale }) => scale * trial.parts[step.part].work);
    const exposure = Math.min(1, (step.exposed[0] + step.exposed[1]) / (work[0] + work[1]));
    shareOut(claims[at], changes[at], exposure, saved);
    for (const cause of CAUSES) possible[cause] += changes[at][cause];
    for (const [side, { trial }] of sides.entries()) {
      const { amounts } = trial.parts[step.part];
      spreadOver(amounts, work[side], busy[side]);
      spreadOver(amounts, step.exposed[side], exposed[side]);
    }
  }
  for (const [side, each] of sides.entries()) {
    exposed[side].launch = each.overhead;
    settle(exposed[side], totalOf(each));
    for (const cause of CAUSES) busy[side][cause] = Math.round(busy[side][cause]);
    busy[side].launch = exposed[side].launch;
    busy[side].latency = exposed[side].latency;
  }
  saved.launch = exposed[0].launch - exposed[1].launch;
  // All latencies but DRAM's follow the clock.
  const onChip = exposed[1].latency * (1 - dramShareOfWaits(sides[1].trial));
  saved.clock += onChip * (1 / sides[1].scale - 1);
  settle(saved, totalOf(sides[0]) - totalOf(sides[1]));
  return { possible, saved, busy, exposed };
}
