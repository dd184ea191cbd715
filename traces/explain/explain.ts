// From kernels' first runs to a comparison with its explanation. Whoever calls it does the reruns.
import { type Comparison, compareReports } from '../comparison.ts';
import { adviceFor } from './advice.ts';
import { overLaunches } from './changes.ts';
import { gapOf } from './gap.ts';
import type { Side } from './peel.ts';
import { mostPrecise, priceOf } from './price.ts';
import type { Change, Rerun } from './reruns.ts';
import type { Trial } from './trial.ts';
import { shortNames } from './words.ts';

/** Many are asked for at once. They may run in any order. */
export type Rerunner = (variant: number, change: Change) => Promise<Rerun>;

/** The first is the baseline. */
export async function explain(trials: readonly Trial[], rerunner: Rerunner): Promise<Comparison> {
  const comparison = compareReports(trials.map(({ report }) => report));
  if (!trials.every(({ report }) => report.complete && report.cycles)) return comparison;

  const reruns = new Map<string, Promise<Rerun>>();
  const { clockMHz } = trials[0].report.device;
  const sides = trials.map((trial, variant): Side => {
    const scale = clockMHz / trial.report.device.clockMHz;
    return {
      trial,
      scale,
      cycles: scale * (trial.report.cycles ?? 0),
      overhead: 1e6 * clockMHz * overLaunches(({ overheadSeconds }) => overheadSeconds)(trial),
      rerun(change) {
        const key = JSON.stringify([variant, change]);
        const rerun = reruns.get(key) ?? rerunner(variant, change);
        reruns.set(key, rerun);
        return rerun;
      },
    };
  });

  const names = shortNames(trials.map(({ report }) => report.name));
  const reference = mostPrecise(trials);
  const [gaps, advice, prices] = await Promise.all([
    Promise.all(
      sides.slice(1).map((side, at) => gapOf([sides[0], side], [names[0], names[at + 1]], at + 1)),
    ),
    Promise.all(sides.map(adviceFor)),
    Promise.all(
      sides.flatMap((side, at) =>
        at === reference ? [] : priceOf(side, trials[reference], names[reference], at),
      ),
    ),
  ]);
  return { ...comparison, explanation: { gaps, reference, prices, advice, reruns: reruns.size } };
}
