// Numbers as spreadsheets in different countries write them.
import { parseNumber } from './elements.ts';

export type DecimalMark = '.' | ',';

const GROUPED = {
  '.': /^[-+]?[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d*)?$/,
  ',': /^[-+]?[1-9]\d{0,2}(?:[. '’]\d{3})+(?:,\d*)?$/,
} as const;

/** A cell as `parseNumber` reads it, if it is a number with that decimal mark. */
export function plainNumber(cell: string, decimal: DecimalMark): string | undefined {
  let text = cell
    .replace(/[\u00a0\u2009\u202f\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .replace(/^[−–]/, '-')
    // Fortran writes a double's exponent with a D.
    .replace(/^([-+]?[\d.,]+)d([-+]\d+)$/i, '$1e$2');
  if (GROUPED[decimal].test(text)) text = text.replace(decimal === '.' ? /[, '’]/g : /[. '’]/g, '');
  if (decimal === ',') {
    if (text.includes('.')) return undefined;
    text = text.replace(',', '.');
  }
  return parseNumber(text) === undefined ? undefined : text;
}

/** The decimal mark that a cell must have to be a number, if only one will do. */
export function decimalMarkShown(cell: string): DecimalMark | undefined {
  const point = plainNumber(cell, '.') !== undefined;
  const comma = plainNumber(cell, ',') !== undefined;
  if (point === comma) return undefined;
  return point ? '.' : ',';
}

/** Whether a cell is a different number with each mark, as `1,234` is. */
export function isAmbiguous(cell: string): boolean {
  const [point, comma] = [plainNumber(cell, '.'), plainNumber(cell, ',')];
  return point !== undefined && comma !== undefined && point !== comma;
}
