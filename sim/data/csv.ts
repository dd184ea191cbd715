// Tables of numbers as people and spreadsheets save them. What could be read two ways is refused.
import Papa from 'papaparse';
import { type Diagnostic, didYouMean, InputError } from '../../isa/errors.ts';
import { decodeText } from '../../isa/syntax/text.ts';
import type { ElementType } from '../job.ts';
import { type DecimalMark, decimalMarkShown, isAmbiguous, plainNumber } from './csv-numbers.ts';
import { isFloat, toElement, type Value } from './elements.ts';
import { type Data, type DataFile, listedData, readRange } from './file.ts';

export const LARGEST_CSV_BYTES = 2 ** 25;
const MOST_PROBLEMS = 20;
const ROWS_SNIFFED = 200;
/** A spreadsheet's `#N/A` or `#DIV/0!` is a bad cell, not a comment. */
const COMMENT = /^\s*(?:#(?!N\/A|[A-Z/0]+[!?])|\/\/)/;

export interface CsvOptions {
  /** The one column to read: its heading, or its number from 1. */
  readonly column?: string | number;
  readonly decimal?: DecimalMark;
}

interface Row {
  readonly line: number;
  readonly source: string;
  readonly cells: readonly string[];
}

type Refuse = (row: Row | undefined, message: string, hint?: string) => never;

const isNumber = (cell: string): boolean =>
  plainNumber(cell, '.') !== undefined || plainNumber(cell, ',') !== undefined;

/** A cell that was probably meant as a number, and so is no heading. */
const isNumberLike = (cell: string): boolean =>
  isNumber(cell) || /^(?:[-+$€£(<>~]?\.?\d\S*|#?n\/?a|#\S+[!?]|null|none|true|false)$/i.test(cell);

function splitRow({ line, source }: Omit<Row, 'cells'>, delimiter: string): Row {
  let cells: string[];
  if (delimiter === ' ') cells = source.trim().split(/[ \t]+/);
  else if (!source.includes('"')) cells = source.split(delimiter);
  else cells = Papa.parse<string[]>(source, { delimiter }).data[0] ?? [];
  cells = cells.map((cell) => cell.trim().replace(/^=?"(.*)"$|^'(.*?)'?$/, '$1$2'));
  while (cells.at(-1) === '') cells.pop();
  return { line, source, cells };
}

/** The first separator that turns the most lines into numbers. */
function chooseDelimiter(lines: readonly Omit<Row, 'cells'>[], decimal?: DecimalMark): string {
  const sample = lines.slice(0, ROWS_SNIFFED);
  const score = (delimiter: string): number => {
    const rows = sample.map((line) => splitRow(line, delimiter).cells);
    const split = rows.filter((cells) => cells.length > 1 && cells.some(isNumber));
    return split.length + split.filter((cells) => cells.every(isNumber)).length;
  };
  // With a decimal comma, only quotes can make a comma a separator too.
  const quoted = sample.some(({ source }) => /",|,"/.test(source));
  const candidates = [';', '\t', '|', ...(decimal === ',' && !quoted ? [] : [',']), ' '];
  const scores = candidates.map(score);
  const best = Math.max(...scores);
  if (best > 0) return candidates[scores.indexOf(best)];
  return candidates.find((each) => sample.some(({ source }) => source.endsWith(each))) ?? ';';
}

function readRows(text: string, decimal?: DecimalMark): { rows: Row[]; delimiter: string } {
  const lines = text
    .split(/\r\n?|\n/)
    .map((source, index) => ({ line: index + 1, source: source.replaceAll('\x1a', '') }))
    .filter(({ source }) => source.trim() !== '' && !COMMENT.test(source));
  const declared = /^"?sep=(.)"?$/i.exec(lines[0]?.source ?? '')?.[1];
  if (declared) lines.shift();
  const delimiter = declared ?? chooseDelimiter(lines, decimal);
  const rows = lines.map((line) => splitRow(line, delimiter));
  return { rows: rows.filter(({ cells }) => cells.length > 0), delimiter };
}

/** Parts the titles and headings from the numbers, and finds the columns that are wanted. */
function findTable(
  rows: readonly Row[],
  column: CsvOptions['column'],
  refuse: Refuse,
): { head?: Row; body: Row[]; from: number; to?: number } {
  if (typeof column === 'string') {
    const matches = (cell: string): boolean => cell.toLowerCase() === column.trim().toLowerCase();
    const at = rows.findIndex(({ cells }) => cells.some(matches));
    const headings = rows.slice(0, 10).flatMap(({ cells }) => cells);
    if (at < 0) refuse(undefined, `no column is headed ${column}`, didYouMean(column, headings));
    if (rows[at].cells.filter(matches).length > 1) {
      refuse(rows[at], `two columns are headed ${column}`, 'give "column" as a number');
    }
    const from = rows[at].cells.findIndex(matches);
    return { head: rows[at], body: rows.slice(at + 1), from, to: from + 1 };
  }
  const [from, to] = column === undefined ? [0, undefined] : [column - 1, column];
  const width = Math.max(...rows.slice(-3).map(({ cells }) => cells.length));
  const isData = ({ cells }: Row): boolean =>
    cells.length >= width
      ? cells.slice(from, to).some(isNumberLike)
      : cells.length > from && cells.slice(from, to).every(isNumber);
  const start = rows.findIndex(isData);
  if (start < 0) {
    refuse(
      rows.at(-1),
      column === undefined ? 'it has no numbers' : `column ${column} has no numbers`,
    );
  }
  // pandas writes its index first under an empty heading, and may number its columns from 0.
  const numbered = (cells: readonly string[]): boolean =>
    cells.every((cell, at) => cell === (at === 0 ? '' : String(at - 1)));
  const first = numbered(rows[start].cells) ? start + 1 : start;
  const head: Row | undefined = rows[first - 1];
  const indexed = column === undefined && head?.cells[0] === '' && head.cells.length === width;
  const body = rows.slice(first);
  const margin = body.reduce(
    (least, { cells }) => Math.min(least, cells.findIndex(Boolean)),
    width,
  );
  return { head, body, from: column === undefined ? Math.max(margin, indexed ? 1 : 0) : from, to };
}

function chooseDecimalMark(
  body: readonly Row[],
  wanted: (row: Row) => string[],
  refuse: Refuse,
): DecimalMark {
  for (const row of body) {
    const shown = wanted(row).map(decimalMarkShown).find(Boolean);
    if (shown) return shown;
  }
  for (const row of body) {
    const cell = wanted(row).find((each) => each.includes(',') && isAmbiguous(each));
    const hint = 'add "decimal": "," or "decimal": "." to the buffer';
    if (cell) refuse(row, `the comma in ${cell} may mark decimals or thousands`, hint);
  }
  return '.';
}

/** A cell's value; a string says why it has none. */
function readCell(cell: string, decimal: DecimalMark, type: ElementType): Value | string {
  const plain = plainNumber(cell, decimal);
  if (plain !== undefined) return toElement(plain, type);
  if (cell === '') return 'the cell is empty';
  if (isNumber(cell)) return `${cell} does not use this file's decimal mark, "${decimal}"`;
  return `${JSON.stringify(cell.slice(0, 40))} is not a number`;
}

/** Reads a table row by row. Titles, headings, comments and empty rows are passed over. */
export function readCsv(file: DataFile, type: ElementType, options: CsvOptions = {}): Data {
  const place = (row?: Row): Partial<Diagnostic> => ({
    file: file.name,
    line: row?.line,
    source: row?.source,
  });
  const refuse: Refuse = (row, message, hint) => {
    throw new InputError({ ...place(row), message, hint });
  };
  if (file.size > LARGEST_CSV_BYTES) {
    refuse(undefined, `a text file may have ${LARGEST_CSV_BYTES / 2 ** 20} MiB`, 'save it as .npy');
  }
  const text = decodeText(readRange(file, 0, file.size));
  if (text.includes('\0')) refuse(undefined, 'this is not text', 'name raw binary files *.bin');
  const { rows, delimiter } = readRows(text, options.decimal);
  const { head, body, from, to } = findTable(rows, options.column, refuse);
  if (body.length === 0) refuse(head, 'no numbers follow the headings');

  const mayBeOneColumn =
    delimiter === ',' &&
    isFloat(type) &&
    options.decimal === undefined &&
    (head?.cells.length ?? 1) < 2 &&
    body.every(({ source }) => plainNumber(source.trim(), ',') !== undefined);
  const split = mayBeOneColumn ? body.find(({ cells }) => cells.length === 2) : undefined;
  if (split) {
    const hint = 'add "decimal": "," if it is one, or "decimal": "." if it is two';
    refuse(split, `${split.source.trim()} may be one number or two`, hint);
  }

  const width = (to ?? body[0].cells.length) - from;
  const wanted = ({ cells }: Row): string[] => cells.slice(from, to);
  const decimal = options.decimal ?? chooseDecimalMark(body, wanted, refuse);
  const values: Value[] = [];
  const problems: Diagnostic[] = [];
  for (const row of body) {
    const cells = wanted(row);
    if (head && row.source === head.source) continue;
    if (cells.length !== width) {
      const message = `this row has ${cells.length} value${cells.length === 1 ? '' : 's'}, where the first has ${width}`;
      problems.push({ ...place(row), message: to ? `this row has no column ${to}` : message });
    } else {
      cells.forEach((cell, at) => {
        const value = readCell(cell, decimal, type);
        const hint =
          width > 1 && cell && !isNumberLike(cell) ? '"column" picks one column' : undefined;
        if (typeof value !== 'string') values.push(value);
        else problems.push({ ...place(row), message: `column ${from + at + 1}: ${value}`, hint });
      });
    }
    if (problems.length >= MOST_PROBLEMS) break;
  }
  if (problems.length > 0) throw new InputError(problems.slice(0, MOST_PROBLEMS));
  const height = values.length / width;
  const shape = width > 1 && height > 1 ? [height, width] : undefined;
  return { ...listedData(type, values), shape };
}
