// Several reports one after another, then side by side.
import type { Comparison, Variant } from '../../traces/comparison.ts';
import { FLOAT_TYPES } from '../../traces/throughput.ts';
import { table } from '../frame/table.ts';
import { clip, printable, wrap } from '../frame/text.ts';
import { BOUND_NAMES } from './launch.ts';
import { bar, percent, rounded, time, whole } from './numbers.ts';
import { describeMachine, type ReportView, viewReport } from './report.ts';
import { type Style, sections } from './style.ts';

const BAR_WIDTH = 8;
const LONGEST_NAME = 20;

function rule(title: string, { chalk, width }: Style): string[] {
  const name = clip(printable(title), width - 8);
  return [
    `${chalk.dim('──')} ${chalk.bold(name)} ${chalk.dim('─'.repeat(width - name.length - 4))}`,
  ];
}

/** Paths that differ in one part are told apart by that part. */
function shortNames(names: readonly string[]): string[] {
  if (names.every((name) => name.length <= LONGEST_NAME)) return [...names];
  const paths = names.map((name) => name.split('/'));
  const shared = (at: number): boolean =>
    paths.every((path) => path.length > 1 && path.at(at) === paths[0].at(at));
  while (shared(0)) for (const path of paths) path.shift();
  while (shared(-1)) for (const path of paths) path.pop();
  return paths
    .map((path) => path.join('/'))
    .map((name) => (name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name));
}

/** The rate of all its floating-point work, and the share of the peak for the commonest type. */
function throughputCells({ report: { throughput } }: Variant): string[] {
  const types = FLOAT_TYPES.filter((type) => throughput[type].operations > 0);
  if (types.length === 0) return ['·', '·', '·'];
  const main = types.reduce((a, b) =>
    throughput[b].operations > throughput[a].operations ? b : a,
  );
  const { perCycle = 0, shareOfPeak = 0 } = throughput[main];
  const packed = types.includes('f16') ? percent(throughput.f16.packedShare) : '·';
  return [`${rounded(perCycle)} fp${main.slice(1)}`, percent(shareOfPeak), packed];
}

function viewSummary({ variants }: Comparison, { chalk }: Style): string[] {
  const fastest = Math.max(...variants.map(({ speedup = 0 }) => speedup));
  const names = shortNames(variants.map(({ name }) => name));
  const rows = variants.map((variant, at) => {
    const { speedup, bound, report } = variant;
    return [
      printable(names[at]),
      whole(report.cycles ?? 0),
      time(report.seconds ?? 0),
      ...throughputCells(variant),
      bound ? BOUND_NAMES[bound] : '',
      speedup ? chalk.bold(`${speedup.toFixed(2)}×`) : '·',
      report.ok
        ? chalk.green(bar((speedup ?? 0) / fastest || 0, BAR_WIDTH))
        : chalk.red('✗ failed'),
    ];
  });
  const head = ['', 'cycles', 'time', 'ops a cycle', 'of peak', 'packed', 'bound', 'speed-up'];
  return table(rows, { head, align: 'lrrrrrlrl', indent: 2, headStyle: chalk.dim });
}

export function viewComparison(
  comparison: Comparison,
  view: Pick<ReportView, 'listing' | 'counters'>,
  style: Style,
): string[] {
  const { chalk, width } = style;
  const reports = comparison.variants.map(({ report }) => report);
  const machines = [...new Set(reports.map(describeMachine))];
  const { listing, counters } = view;
  const checked = reports.every(({ ok, expectations }) => ok && expectations.length > 0);
  const notes = [
    'Speed-up is by time, which includes launch overhead.',
    ...(checked ? ['Every result is as expected.'] : []),
    ...(machines.length > 1 ? ['These ran on different devices: --device picks one for all.'] : []),
  ];
  return sections(
    ...reports.flatMap((report) => [
      rule(machines.length > 1 ? `${report.name} on ${report.device.name}` : report.name, style),
      viewReport(report, { listing, counters, brief: true }, style),
    ]),
    rule(`side by side, on ${machines.join(' and ')}`, style),
    viewSummary(comparison, style),
    wrap(notes.join(' '), width - 2).map((line) => `  ${chalk.dim(line)}`),
  );
}
