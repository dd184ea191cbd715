// Finds the cycles that each part adds to two kernels, by making one part after another free.
// The least busy goes first, so that a part is freed while whatever hides it is still there.
import type { Change, Rerun } from './reruns.ts';
import { isSmall, type Trial } from './trial.ts';
import { PARTS, type Pair, type Part, type Step, TIE } from './types.ts';

/** A large run is not rerun for a part that cannot account for this much of the gap. */
const NEGLIGIBLE = 0.1;
/** A part that works for this much of the time plainly sets the pace. */
const SATURATED = 0.8;

export interface Side {
  readonly trial: Trial;
  /** Turns its cycles into the baseline's. */
  readonly scale: number;
  /** So scaled: its own cycles, and those of its launch overhead. */
  readonly cycles: number;
  readonly overhead: number;
  rerun(change: Change): Promise<Rerun>;
}

export function both<From, To>([baseline, variant]: Pair<From>, of: (each: From) => To): Pair<To> {
  return [of(baseline), of(variant)];
}

const sum = ([a, b]: Pair): number => a + b;

function busyOf({ trial, scale }: Side, part: Part): number {
  return scale * trial.parts[part].busy;
}

/** No part can add more than its work, nor more than the time for which the later ones rest. */
function mostExposed(side: Side, part: Part, later: readonly Part[]): number {
  const slack = side.cycles - Math.max(0, ...later.map((other) => busyOf(side, other)));
  return Math.min(slack, side.scale * side.trial.parts[part].work);
}

function needsRerun(sides: Pair<Side>, part: Part, later: readonly Part[]): boolean {
  const [baseline, variant] = both(sides, ({ cycles }) => cycles);
  if (later.length === 0) {
    return sum(both(sides, (side) => busyOf(side, part))) < SATURATED * (baseline + variant);
  }
  const most = Math.max(...both(sides, (side) => mostExposed(side, part, later)));
  if (sides.every(({ trial }) => isSmall(trial))) return most > 0;
  return (
    most > Math.max(TIE * Math.max(baseline, variant), NEGLIGIBLE * Math.abs(baseline - variant))
  );
}

/** What is left after the last step is latency. */
export async function peel(sides: Pair<Side>): Promise<Step[]> {
  const weight = (part: Part): number => sum(both(sides, (side) => busyOf(side, part)));
  const order = PARTS.filter((part) => sides.some(({ trial }) => trial.parts[part].work > 0));
  order.sort((a, b) => weight(a) - weight(b));

  // No rerun depends on another's result, so they can all run at once.
  const measured = await Promise.all(
    order.map((part, at) => {
      if (!needsRerun(sides, part, order.slice(at + 1))) return undefined;
      const freed = order.slice(0, at + 1);
      const used = (trial: Trial): Part[] =>
        PARTS.filter((each) => freed.includes(each) && trial.parts[each].work > 0);
      return Promise.all(
        sides.map(({ trial, rerun }) =>
          trial.parts[part].work > 0 ? rerun({ free: used(trial) }) : undefined,
        ),
      );
    }),
  );

  const left = [...both(sides, ({ cycles }) => cycles)];
  return order.map((part, at) => {
    const after = sides.map(({ scale }, side) => {
      const cycles = measured[at]?.[side]?.cycles;
      return cycles === undefined ? left[side] : Math.min(left[side], scale * cycles);
    });
    // Freeing the last part uncovers the latency that it hid, which must not get the credit.
    const setsPace =
      at === order.length - 1 && (!measured[at] || weight(part) > after[0] + after[1]);
    const exposed = both([0, 1], (side) => {
      const least = setsPace ? Math.min(left[side], busyOf(sides[side], part)) : 0;
      const cycles = Math.max(least, left[side] - after[side]);
      left[side] -= cycles;
      return cycles;
    });
    return { part, exposed, rerun: measured[at] !== undefined };
  });
}
