// Operands and results as people write them, and as bits.
import { type Diagnostic, InputError } from '../../isa/errors.ts';
import { parseNumber, rangeOf } from '../../sim/data/elements.ts';
import type { ElementType } from '../../sim/job.ts';
import { ARGUMENT_NAMES, C_TYPES, signature } from './catalogue.ts';
import type { Intrinsic, OperandType } from './lowerings/lowering.ts';
import { bitsOfValue, valueOfBits } from './reference/rounding.ts';

const WIDTHS: Readonly<Record<OperandType, number>> = {
  bool: 1,
  f16: 16,
  i16: 16,
  u16: 16,
  f16x2: 32,
  f32: 32,
  i32: 32,
  u32: 32,
  f32x2: 64,
  i64: 64,
  u64: 64,
};

export function bitWidth(type: OperandType): number {
  return WIDTHS[type];
}

export function toHex(type: OperandType, bits: bigint): string {
  return bits.toString(16).padStart(WIDTHS[type] / 4, '0');
}

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

function elementOf(type: OperandType): 'f16' | 'f32' | undefined {
  if (type === 'f16x2') return 'f16';
  return type === 'f32x2' ? 'f32' : undefined;
}

function encode(type: 'f16' | 'f32', value: number): bigint {
  if (type === 'f16') return BigInt(bitsOfValue(value));
  float[0] = value;
  return BigInt(floatBits[0]);
}

function fromHex(type: OperandType, text: string): bigint | undefined {
  const digits = /^(?:0x)?0*([\da-f]{1,16})$/i.exec(text)?.[1];
  return digits && digits.length <= WIDTHS[type] / 4 ? BigInt(`0x${digits}`) : undefined;
}

function parseValue(type: OperandType, text: string): bigint | undefined {
  const element = elementOf(type);
  if (element && text.includes(',')) {
    const [x, y, ...surplus] = text.split(',').map((part) => parseValue(element, part.trim()));
    if (x === undefined || y === undefined || surplus.length > 0) return undefined;
    return (y << BigInt(WIDTHS[element])) | x;
  }
  // Bits have no sign.
  if (/0x/i.test(text)) return fromHex(type, text);
  const value = element ? undefined : parseNumber(text);
  if (value === undefined) return undefined;
  if (type === 'f16' || type === 'f32') return encode(type, Number(value));
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return undefined;
  const [min, max] = rangeOf(type as ElementType);
  return value >= min && value <= max ? BigInt.asUintN(WIDTHS[type], BigInt(value)) : undefined;
}

function howToWrite(type: OperandType): string {
  const bits = `up to ${WIDTHS[type] / 4} hex digits after 0x`;
  if (elementOf(type)) return `two numbers, the low one first, as in 1.5,2; or ${bits}`;
  if (type.startsWith('f')) return `a number such as -1.5, 6e-8, inf or nan; or ${bits}`;
  return `a whole number from ${rangeOf(type as ElementType).join(' to ')}, or ${bits}`;
}

const LONGEST_QUOTED = 40;

function quote(text: string): string {
  return text.length > LONGEST_QUOTED ? `${text.slice(0, LONGEST_QUOTED)}…` : text;
}

function wrongCount(intrinsic: Intrinsic, given: number): Diagnostic {
  const { name, inputs } = intrinsic;
  const wanted = `${inputs.length} argument${inputs.length > 1 ? 's' : ''}`;
  return { message: `${name} takes ${wanted}, not ${given}`, hint: signature(intrinsic) };
}

/** From the command line's words to each operand's bits. */
export function parseArguments(intrinsic: Intrinsic, words: readonly string[]): bigint[] {
  const { name, inputs } = intrinsic;
  if (words.length !== inputs.length) throw new InputError(wrongCount(intrinsic, words.length));
  const problems: Diagnostic[] = [];
  const operands = inputs.map((type, i) => {
    const bits = parseValue(type, words[i]);
    if (bits !== undefined) return bits;
    const fault = `has type ${C_TYPES[type]}, and cannot be ${quote(words[i])}`;
    const message = `${name}: argument ${ARGUMENT_NAMES[i]} ${fault}`;
    problems.push({ message, hint: `write ${howToWrite(type)}` });
    return 0n;
  });
  if (problems.length > 0) throw new InputError(problems);
  return operands;
}

const MOST_ROWS = 2 ** 22;
const MOST_PROBLEMS = 20;

/** Reads a row of hex operands from each line that is not blank. */
export function parseRows(intrinsic: Intrinsic, text: string, file: string): bigint[][] {
  const { name, inputs } = intrinsic;
  const lines = text.trimEnd().split(/\r\n?|\n/, MOST_ROWS + 1);
  if (lines.length > MOST_ROWS) throw new InputError(`${file} has over ${MOST_ROWS} lines`);
  const problems: Diagnostic[] = [];
  const rows: bigint[][] = [];
  for (const [index, line] of lines.entries()) {
    if (problems.length >= MOST_PROBLEMS) break;
    let fields: string[] = line.match(/[^\s,;]+/g) ?? [];
    if (fields.length === 0) continue;
    // A float2 may come as its two floats.
    if (inputs[0] === 'f32x2' && fields.length === 2) {
      const [x, y] = fields.map((field) => fromHex('f32', field));
      if (x !== undefined && y !== undefined) fields = [toHex('f32x2', (y << 32n) | x)];
    }
    const place = { file, line: index + 1 };
    if (fields.length !== inputs.length) {
      problems.push({ ...place, ...wrongCount(intrinsic, fields.length) });
      continue;
    }
    const operands = inputs.map((type, i) => {
      const bits = fromHex(type, fields[i]);
      if (bits !== undefined) return bits;
      const fault = `must be up to ${WIDTHS[type] / 4} hex digits, not ${quote(fields[i])}`;
      problems.push({ ...place, message: `${name}: argument ${ARGUMENT_NAMES[i]} ${fault}` });
      return 0n;
    });
    rows.push(operands);
  }
  if (problems.length > 0) throw new InputError(problems);
  return rows;
}

function formatFloat(type: 'f16' | 'f32', bits: bigint): string {
  floatBits[0] = Number(bits);
  const value = type === 'f16' ? valueOfBits(Number(bits)) : float[0];
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value < 0 ? '-inf' : 'inf';
  // In full, because seeing that 0.1 is really 0.0999755859375 is the point of asking.
  return Object.is(value, -0) ? '-0' : String(value);
}

/** In the form that `parseArguments` reads. */
export function formatOperand(type: OperandType, bits: bigint): string {
  const element = elementOf(type);
  if (element) {
    const width = WIDTHS[element];
    const parts = [BigInt.asUintN(width, bits), bits >> BigInt(width)];
    return parts.map((part) => formatFloat(element, part)).join(',');
  }
  if (type === 'f16' || type === 'f32') return formatFloat(type, bits);
  if (type === 'bool') return String(bits === 1n);
  return String(type.startsWith('i') ? BigInt.asIntN(WIDTHS[type], bits) : bits);
}
