import Papa from 'papaparse';
import type { Point, Sweep } from './result.ts';

const COLUMNS = [
  'cycles',
  'seconds',
  'speedup',
  'bound',
  'gflops',
  'dramGBps',
  'intensity',
  'wavesPerSimd',
  'waveInstructions',
  'error',
] as const satisfies readonly (keyof Point)[];

/** A row for each point. Text that a spreadsheet would run as a formula is defused. */
export function csvOf({ axes, points }: Sweep): string {
  // A device's dramGBps is a parameter, and a point's is what it reached.
  const names = axes.map((axis) => (COLUMNS.some((each) => each === axis) ? `set ${axis}` : axis));
  const data = points.map((point) => [
    point.kernel,
    ...point.values,
    ...COLUMNS.map((name) => point[name]),
  ]);
  const fields = ['kernel', ...names, ...COLUMNS];
  return `${Papa.unparse({ fields, data }, { newline: '\n', escapeFormulae: true }).trimEnd()}\n`;
}
