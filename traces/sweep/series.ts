// A sweep as curves along its first axis, and where each kernel starts to win.
import { TIE } from '../explain/types.ts';
import { times } from '../explain/words.ts';
import { whole } from '../numbers.ts';
import type { Point, Sweep } from './result.ts';

export interface Series {
  /** The kernel, and the values of the other axes. */
  readonly name: string;
  readonly isBaseline: boolean;
  /** Those that succeeded, in rising order of the first axis. */
  readonly points: readonly Point[];
}

const UNITS = { G: 2 ** 30, M: 2 ** 20, K: 2 ** 10 };

/** `64K` and `4M` as they were typed, but 128,000 not as `125K`. */
export function valueText(value: number): string {
  for (const [unit, size] of Object.entries(UNITS)) {
    if (value >= size && value % size === 0 && value % 125 !== 0) return `${value / size}${unit}`;
  }
  return Number.isInteger(value) && value > 0 ? whole(value) : String(value);
}

export function seriesOf({ kernels, axes, points }: Sweep): Series[] {
  const byName = new Map<string, Point[]>();
  for (const point of points) {
    if (point.error || !point.seconds) continue;
    const others = axes.map((axis, at) => `${axis}=${valueText(point.values[at])}`).slice(1);
    const name = [
      ...(kernels.length > 1 || others.length === 0 ? [point.kernel] : []),
      ...others,
    ].join(', ');
    byName.set(name, byName.get(name) ?? []);
    byName.get(name)?.push(point);
  }
  return [...byName].map(([name, own]) => ({
    name,
    isBaseline: own[0].kernel === kernels[0],
    points: own.sort((a, b) => a.values[0] - b.values[0]),
  }));
}

const wins = ({ speedup = 0 }: Point): boolean => speedup > 1 + TIE;

/** The point from which it wins to the end, if it did not from the start. */
export function crossoverOf({ points }: Series): Point | undefined {
  const last = points.findLastIndex((point) => !wins(point));
  return last < 0 ? undefined : points[last + 1];
}

function verdictOf(series: Series, axis: string): string {
  const { points } = series;
  const at = ({ values }: Point): string => `${axis} ${valueText(values[0])}`;
  const best = points.reduce((a, b) => ((b.speedup ?? 0) > (a.speedup ?? 0) ? b : a));
  const most = `${times(best.speedup ?? 0)} at ${at(best)}`;
  const crossover = crossoverOf(series);
  if (crossover) return `starts to win at ${at(crossover)}, and reaches ${most}`;
  if (points.every(wins)) return `wins throughout, by up to ${most}`;
  if (!wins(best)) return `never wins: its best is ${most}`;
  return `wins by up to ${most}, but not from ${at(points[points.findLastIndex(wins) + 1])} on`;
}

/** A sentence for each kernel but the first. A shard has too few points to tell. */
export function verdictsOf(sweep: Sweep): string[] {
  if (sweep.axes.length === 0 || sweep.points.length < sweep.total) return [];
  return seriesOf(sweep).flatMap((series) => {
    const points = series.points.filter(({ speedup }) => speedup !== undefined);
    if (series.isBaseline || points.length < 2) return [];
    return `${series.name} ${verdictOf({ ...series, points }, sweep.axes[0])}.`;
  });
}
