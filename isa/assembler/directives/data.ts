import { numberToHalf } from '../../lanes/floats.ts';
import { ByteWriter } from '../../object/bytes.ts';
import type { Cursor } from '../../syntax/cursor.ts';
import { parseConstant, parseExpression, parseInteger } from '../../syntax/expression.ts';
import { SyntaxProblem } from '../../syntax/problem.ts';
import { stringBytes } from '../../syntax/tokens.ts';
import { type Expression, evaluate } from '../../syntax/value.ts';
import type { Assembly, Directive, Directives } from '../assembly.ts';
import { MAX_ALIGNMENT_BITS } from '../limits.ts';

export function integerBytes(value: bigint, size: number, column?: number): Uint8Array {
  const bits = 8 * size;
  if (value !== BigInt.asIntN(bits, value) && value !== BigInt.asUintN(bits, value)) {
    throw new SyntaxProblem(`${value} does not fit in ${bits} bits`, column);
  }
  return new ByteWriter().integers(size, value).bytes;
}

export function parseCount(cursor: Cursor, what: string): number {
  const token = cursor.peek();
  const count = parseConstant(cursor);
  return count < 0n ? cursor.fail(`${what} cannot be negative`, token) : Number(count);
}

/** A directive whose operands are any number of items with commas between them. */
export function listOf(item: Directive): Directive {
  return (cursor, assembly, name) => {
    if (cursor.atEnd) return;
    do item(cursor, assembly, name);
    while (cursor.accept(','));
  };
}

function integers(size: number): Directive {
  return listOf((cursor, assembly) => {
    const token = cursor.peek();
    if (token.kind === 'float' && size < 8) {
      cursor.fail('expected an integer', token, 'floats go in .float16, .float or .double');
    }
    const expression = parseExpression(cursor);
    if (expression.kind === 'constant') {
      assembly.section.append(integerBytes(expression.value, size, token.column));
    } else {
      assembly.addFixup('data', assembly.section.fill(size), size, expression);
    }
  });
}

function parseFloatValue(cursor: Cursor): number {
  const sign = cursor.accept('-') ? -1 : 1;
  cursor.accept('+');
  const token = cursor.peek();
  if (cursor.accept('inf') || cursor.accept('infinity')) return sign * Number.POSITIVE_INFINITY;
  if (cursor.accept('nan')) return Number.NaN;
  if (token.kind !== 'float' && token.kind !== 'integer') return cursor.expected('a number');
  cursor.next();
  return sign * Number(token.value);
}

function floats(size: number, convert: (value: number) => { buffer: ArrayBuffer }): Directive {
  return listOf((cursor, { section }) => {
    const sign = cursor.sees('-') ? 1n << BigInt(8 * size - 1) : 0n;
    const value = parseFloatValue(cursor);
    // LLVM's NaN has every bit of its payload set.
    const nan = BigInt.asUintN(8 * size - 1, -1n) | sign;
    section.append(
      Number.isNaN(value) ? integerBytes(nan, size) : new Uint8Array(convert(value).buffer),
    );
  });
}

function strings(terminator: number): Directive {
  return listOf((cursor, { section }) => {
    if (cursor.peek().kind !== 'string') cursor.expected('a quoted string');
    while (cursor.peek().kind === 'string') section.append(stringBytes(cursor.next().text));
    section.fill(terminator);
  });
}

function leb128(signed: boolean): Directive {
  return listOf((cursor, { section }) => {
    section.append(new ByteWriter().leb128(parseConstant(cursor), signed).bytes);
  });
}

function parsePattern(cursor: Cursor, size: number): Uint8Array | undefined {
  if (!cursor.accept(',') || cursor.sees(',')) return undefined;
  const { column } = cursor.peek();
  return integerBytes(parseConstant(cursor), size, column);
}

const space: Directive = (cursor, { section }) => {
  section.fill(parseCount(cursor, 'a size'), parsePattern(cursor, 1));
};

const fill: Directive = (cursor, { section }) => {
  const count = parseCount(cursor, 'a count');
  const size = cursor.accept(',') ? parseInteger(cursor, 'the size', 0, 8) : 1;
  const value = cursor.accept(',') ? parseConstant(cursor) : 0n;
  section.fill(count * size, new ByteWriter().integers(size, BigInt.asUintN(32, value)).bytes);
};

export function parseAlignment(cursor: Cursor): number {
  const token = cursor.peek();
  const unit = parseInteger(cursor, 'an alignment', 0, 2 ** MAX_ALIGNMENT_BITS);
  if (unit & (unit - 1)) cursor.fail('an alignment must be a power of two', token);
  return Math.max(unit, 1);
}

export function parseExponent(cursor: Cursor): number {
  return 2 ** parseInteger(cursor, 'the power of two', 0, MAX_ALIGNMENT_BITS);
}

function align(parseUnit: (cursor: Cursor) => number, patternSize: number): Directive {
  return (cursor, { section }) => {
    const unit = parseUnit(cursor);
    const pattern = parsePattern(cursor, patternSize);
    const mostPadding = cursor.accept(',') ? parseCount(cursor, 'the most padding') : undefined;
    section.align(unit, pattern?.some(Boolean) ? pattern : undefined, mostPadding);
  };
}

/** `.org`, and assignment to `.`. */
export function advanceTo({ section }: Assembly, place: Expression, pattern?: Uint8Array): void {
  const value = evaluate(place);
  const base = value?.plus ? value.plus.place : { section: section.index, offset: 0 };
  if (!value || value.minus || base?.section !== section.index) {
    throw new SyntaxProblem('expected an offset in this section', place.column);
  }
  const count = base.offset + Number(value.constant) - section.size;
  if (count < 0)
    throw new SyntaxProblem(`this is ${-count} bytes behind what is there already`, place.column);
  section.fill(count, pattern);
}

export function aliases(names: string, directive: Directive): Directives {
  return Object.fromEntries(names.split(' ').map((name) => [name, directive]));
}

/** These add bytes and nothing else, so they are passed over in a section that is not loaded. */
export const DATA_DIRECTIVES: Directives = {
  ...aliases('.byte .dc.b', integers(1)),
  ...aliases('.short .2byte .hword .value .dc.w', integers(2)),
  ...aliases('.long .int .4byte .dc.l', integers(4)),
  ...aliases('.quad .8byte', integers(8)),
  '.float16': floats(2, (value) => Uint16Array.of(numberToHalf(value))),
  ...aliases(
    '.float .single',
    floats(4, (value) => Float32Array.of(value)),
  ),
  '.double': floats(8, (value) => Float64Array.of(value)),
  '.ascii': strings(0),
  ...aliases('.asciz .string', strings(1)),
  '.uleb128': leb128(false),
  '.sleb128': leb128(true),
  ...aliases('.zero .space .skip', space),
  '.fill': fill,
  ...aliases('.align .balign', align(parseAlignment, 1)),
  '.balignw': align(parseAlignment, 2),
  '.balignl': align(parseAlignment, 4),
  '.p2align': align(parseExponent, 1),
  '.p2alignw': align(parseExponent, 2),
  '.p2alignl': align(parseExponent, 4),
  '.org': (cursor, assembly) =>
    advanceTo(assembly, parseExpression(cursor), parsePattern(cursor, 1)),
};
