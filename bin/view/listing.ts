// The listing, annotated with counts, cycles and stalls.
import {
  addStalls,
  costOf,
  type InstructionReport,
  type SourceLineReport,
  type Stalls,
  sumOf,
} from '../../traces/instructions.ts';
import { table } from '../frame/table.ts';
import { clip, padEnd, printable } from '../frame/text.ts';
import { bar, compact, counted, percent, rounded } from './numbers.ts';
import { describeStalls, ranked } from './stalls.ts';
import type { Style } from './style.ts';

export type ListingDetail = 'full' | 'hot' | 'none';

/** An instruction, a run of equal ones such as `.rept` makes, or a line of source. */
interface Entry {
  readonly place: string;
  readonly text: string;
  readonly label?: string;
  readonly comment?: string;
  readonly count: number;
  readonly cycles: number;
  readonly stalls: Stalls;
  /** The place of the memory instruction that its main stall was for. */
  readonly cause?: string;
}

const HOT_SHARE = 0.05;
const FEWEST_HOT = 3;
const NOTABLE_SHARE = 0.01;
const SHORTEST_FOLD = 4;
const BAR_WIDTH = 4;
const REASON_WIDTH = 26;
const MEMORY_ROWS = 8;
const WAITS = ['vmcnt', 'lgkmcnt', 'drain', 'barrier'];

type Placed = { readonly pc: number; readonly line: number };

/** Lines where the code has them, and addresses where it has not. */
function placeNamer(
  instructions: readonly InstructionReport[],
): [string, (each: Placed) => string] {
  const hasLines = instructions.some(({ line, source }) => line > 0 && line !== source?.line);
  if (hasLines) return ['line', ({ line }) => String(line || '')];
  return ['pc', ({ pc }) => pc.toString(16)];
}

function entriesOf(
  instructions: readonly InstructionReport[],
  placeOf: (each: Placed) => string,
): Entry[] {
  const runs: InstructionReport[][] = [];
  for (const each of instructions) {
    const run = runs.at(-1);
    const repeats = run?.[0].text === each.text && run[0].line === each.line && !each.label;
    if (run && repeats) run.push(each);
    else runs.push([each]);
  }
  return runs.map((run) => {
    const { text, label, comment, waitsFor } = run[0];
    const stalls = run.map((each) => each.stalls).reduce(addStalls);
    const waits = waitsFor && WAITS.includes(ranked(stalls)[0]?.[0]);
    return {
      place: placeOf(run[0]),
      text: run.length > 1 ? `${text}  ×${run.length}` : text,
      label,
      comment,
      count: run.reduce((sum, each) => sum + each.count, 0),
      cycles: run.reduce((sum, each) => sum + each.cycles, 0),
      stalls,
      cause: waits ? placeOf(waitsFor[0]) : undefined,
    };
  });
}

/** Picks the entries to show, and gives a count for each run of those that are left out. */
function folded(
  entries: readonly Entry[],
  shown: (entry: Entry, at: number) => boolean,
): (Entry | number)[] {
  const parts: (Entry | number)[] = [];
  let hidden: Entry[] = [];
  const flush = (): void => {
    parts.push(...(hidden.length < SHORTEST_FOLD ? hidden : [hidden.length]));
    hidden = [];
  };
  for (const [at, entry] of entries.entries()) {
    if (shown(entry, at)) {
      flush();
      parts.push(entry);
    } else hidden.push(entry);
  }
  flush();
  return parts;
}

function viewEntries(
  entries: readonly Entry[],
  heads: readonly [place: string, text: string],
  detail: ListingDetail,
  { chalk, width }: Style,
): string[] {
  const timed = entries.some((entry) => costOf(entry) > 0);
  const weigh = (entry: Entry): number => (timed ? costOf(entry) : entry.count);
  const weights = entries.map(weigh).sort((a, b) => b - a);
  const total = weights.reduce((sum, each) => sum + each, 0) || 1;
  // The costliest few are hot however flat the profile, unless they tie with the rest.
  const least = Math.min(
    HOT_SHARE * total,
    Math.max((weights[FEWEST_HOT] ?? 0) + 1, NOTABLE_SHARE * total),
  );
  const isHot = (entry: Entry | undefined): boolean =>
    timed && entry !== undefined && weigh(entry) >= least;

  const placeWidth = entries.reduce(
    (most, { place }) => Math.max(most, place.length),
    heads[0].length,
  );
  const figures = (place: string, count: string, ...others: string[]): string =>
    place.padStart(placeWidth) +
    [count, ...(timed ? others : [])].map((each) => each.padStart(7)).join('');
  const leftOf = (numbers: string, share: string, drawn: string): string =>
    `${numbers} ${share.padStart(5)} ${padEnd(drawn, BAR_WIDTH)} `;
  const headLeft = `  ${leftOf(figures(heads[0], 'count', 'cycles', 'stalls'), 'share', '')}`;
  const room = width - headLeft.length;
  const longest = entries.reduce((most, { text }) => Math.max(most, text.length), heads[1].length);
  const textWidth = Math.min(longest + 2, room - (timed ? REASON_WIDTH : 0));

  const view = (entry: Entry): string[] => {
    const { place, count, cycles, stalls, cause, comment } = entry;
    const share = weigh(entry) / total;
    const hot = isHot(entry);
    const shown = (figure: number): string => (figure > 0 ? compact(figure) : '·');
    const numbers = figures(place, shown(count), shown(cycles), shown(sumOf(stalls)));
    const drawn = (hot ? chalk.red : chalk.yellow)(
      bar(weigh(entry) / (weights[0] || 1), BAR_WIDTH),
    );
    const left = leftOf(numbers, share >= 0.005 ? percent(share) : '', drawn);
    const text = clip(printable(entry.text), room);
    const paint = hot ? chalk.bold : count === 0 ? chalk.dim : String;
    const start = Math.max(textWidth, text.length + 2);
    const note = cause ? ` ← ${heads[0]} ${cause}` : '';
    const reason = describeStalls(stalls, Math.max(room - start, REASON_WIDTH), note);
    const fits = start + reason.length <= room;
    const paintReason = share >= NOTABLE_SHARE ? chalk.yellow : chalk.dim;
    const commentStart = textWidth + (timed ? REASON_WIDTH + 2 : 0);
    let line =
      paint(text) + (fits && reason ? ' '.repeat(start - text.length) + paintReason(reason) : '');
    if (
      comment &&
      room - commentStart >= REASON_WIDTH &&
      start + reason.length < commentStart + 3
    ) {
      line =
        padEnd(line, commentStart) +
        chalk.dim(clip(`; ${printable(comment)}`, room - commentStart));
    }
    const below =
      ' '.repeat(Math.min(headLeft.length + textWidth, width - reason.length)) +
      paintReason(reason);
    return [
      ...(entry.label
        ? [' '.repeat(headLeft.length - 2) + chalk.cyan(`${clip(printable(entry.label), room)}:`)]
        : []),
      `${hot ? chalk.red('▶') : ' '} ${paint(left)}${line}`.trimEnd(),
      ...(!fits && reason && share >= NOTABLE_SHARE ? [below] : []),
    ];
  };

  const nearHot = (_: Entry, at: number): boolean =>
    [at - 1, at, at + 1].some((near) => isHot(entries[near]));
  const brief = detail === 'hot' && timed;
  const parts = folded(entries, brief ? nearHot : (entry) => weigh(entry) > 0);
  const fold = (count: number): string =>
    ' '.repeat(headLeft.length) +
    chalk.dim(`… ${counted(count, 'line')}${brief ? '' : ' that never ran'}`);
  return [
    chalk.dim(headLeft + (timed ? `${heads[1].padEnd(textWidth)}stalled on` : heads[1])),
    ...parts.flatMap((part) => (typeof part === 'number' ? fold(part) : view(part))),
  ];
}

export function viewListing(
  instructions: readonly InstructionReport[],
  detail: ListingDetail,
  style: Style,
): string[] {
  const [head, placeOf] = placeNamer(instructions);
  const entries = entriesOf(instructions, placeOf);
  // The heading above has named the kernel already.
  const unlabelled = entries.map((entry, at) =>
    at === 0 && entry.label ? { ...entry, label: undefined } : entry,
  );
  return viewEntries(unlabelled, [head, 'instruction'], detail, style);
}

export function viewSourceLines(
  lines: readonly SourceLineReport[],
  detail: ListingDetail,
  style: Style,
): string[] {
  const entries = lines.map((each, at) => ({
    ...each,
    place: String(each.line || ''),
    text: each.line === 0 ? '(no line)' : (each.text?.trim() ?? ''),
    label: each.file === lines[at - 1]?.file ? undefined : each.file.replace(/^.*[\\/]/, ''),
  }));
  return viewEntries(entries, ['line', 'source'], detail, style);
}

/** The memory instructions that waves waited for most. */
export function viewAccesses(
  instructions: readonly InstructionReport[],
  { chalk, width }: Style,
): string[] {
  const [place, placeOf] = placeNamer(instructions);
  const total = instructions.reduce((sum, each) => sum + costOf(each), 0);
  const accesses = instructions
    .flatMap(({ memory, ...each }) =>
      memory && memory.waitCycles + memory.conflictCycles > 0 ? [{ ...each, ...memory }] : [],
    )
    .sort((a, b) => b.waitCycles - a.waitCycles || b.conflictCycles - a.conflictCycles)
    .filter((each, at) => at < MEMORY_ROWS || (each.conflictCycles > 0 && at < 2 * MEMORY_ROWS));
  if (accesses.length === 0) return [];
  const mean = (sum: number, count: number): string =>
    sum === 0 ? '·' : sum % count === 0 ? String(sum / count) : rounded(sum / count);
  const rows = accesses.map((each) => {
    const levels = Object.entries(each.levels).filter(([, issues]) => issues >= 0.05 * each.count);
    const names = levels.map(([level]) => (level === 'scalar' ? level : level.toUpperCase()));
    return [
      placeOf(each),
      compact(each.waitCycles),
      percent(each.waitCycles / total),
      compact(each.latency),
      mean(each.requests, each.count),
      mean(each.conflictCycles, each.count),
      names.join('/'),
    ];
  });
  const head = [place, 'waited for', 'share', 'latency', 'requests', 'conflicts', 'served by'];
  const lines = table(rows, { head, align: 'rrrrrrl', indent: 2 });
  const start = Math.max(...lines.map((line) => line.length)) + 2;
  const texts = ['memory instruction', ...accesses.map(({ text }) => text)];
  const [first, ...rest] = lines.map(
    (line, at) => line.padEnd(start) + clip(printable(texts[at]), width - start),
  );
  return [chalk.dim(first), ...rest];
}
