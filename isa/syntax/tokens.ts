import { SyntaxProblem } from './problem.ts';

interface Spelling {
  /** As written; a string keeps its quotes. */
  readonly text: string;
  /** Counted from 1. */
  readonly column: number;
}

/**
 * A `name` is any word: mnemonic, register, directive, symbol, or a local label's `1b`.
 * A sign is never part of a number. An `integer` is wrapped to 64 signed bits.
 */
export type Token = Spelling &
  (
    | { readonly kind: 'name' | 'punctuation' | 'string' | 'end' }
    | { readonly kind: 'integer'; readonly value: bigint }
    | { readonly kind: 'float'; readonly value: number }
  );

const NAME = /[A-Za-z_.$][\w.$?]*|\d+[bf](?![\w.$])/y;
const FLOAT = /(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?(?![\w$])|\d+e[+-]?\d+(?![\w.$])/iy;
const HEX_FLOAT = /0x([\da-f]*)\.?([\da-f]*)p([+-]?\d+)/iy;
const NUMBER = /\d[\w.]*/y;
const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)u?l{0,2}$/i;
const STRING = /"(?:[^"\\]|\\.)*"/y;
const CHARACTER = /'(?:[^'\\]|\\.)'/y;
const PUNCTUATION = /<<|>>|<=|>=|==|!=|<>|&&|\|\||[!#%&()*+,\-/:<=>?@[\\\]^{|}~]/y;
/** In `.file`, a word of 128 bits. */
const CHECKSUM = /0x[\da-f]{17,32}/iy;
const SPACE = /\s+/y;
const ESCAPES: Readonly<Record<string, number>> = { b: 8, t: 9, n: 10, f: 12, r: 13 };
const LONGEST_INTEGER = 80;

function matchAt(pattern: RegExp, line: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(line);
}

function integerToken(text: string, column: number): Token {
  const digits = INTEGER.exec(text)?.[1];
  if (digits === undefined) {
    const hint = /^[\d.]+[fh]$/i.test(text) ? 'numbers take no suffix' : undefined;
    throw new SyntaxProblem(`${text} is not a number`, column, hint);
  }
  const literal = /^0\d/.test(digits) ? `0o${digits}` : digits;
  const value = literal.length > LONGEST_INTEGER ? undefined : BigInt(literal);
  if (value === undefined || value >> 64n) {
    throw new SyntaxProblem('this number does not fit in 64 bits', column);
  }
  return { kind: 'integer', text, column, value: BigInt.asIntN(64, value) };
}

function numberAt(line: string, index: number): Token | undefined {
  const column = index + 1;
  const float = matchAt(FLOAT, line, index)?.[0];
  if (float) return { kind: 'float', text: float, column, value: Number(float) };
  const hexFloat = matchAt(HEX_FLOAT, line, index);
  if (hexFloat) {
    const [text, whole, fraction, exponent] = hexFloat;
    const scale = Number(exponent) - 4 * fraction.length;
    // In two steps, since 2 ** scale alone may underflow.
    const value =
      Number(`0x0${whole}${fraction}`) * 2 ** (scale >> 1) * 2 ** (scale - (scale >> 1));
    return { kind: 'float', text, column, value };
  }
  if (matchAt(NAME, line, index)) return undefined;
  const number = matchAt(NUMBER, line, index)?.[0];
  return number === undefined ? undefined : integerToken(number, column);
}

function tokenAt(line: string, index: number): Token {
  const column = index + 1;
  const first = line[index];
  const number = first <= '9' && first >= '.' ? numberAt(line, index) : undefined;
  if (number) return number;
  const name = matchAt(NAME, line, index);
  if (name) return { kind: 'name', text: name[0], column };
  const punctuation = matchAt(PUNCTUATION, line, index);
  if (punctuation) return { kind: 'punctuation', text: punctuation[0], column };
  if (first === '"') {
    const text = matchAt(STRING, line, index)?.[0];
    if (text === undefined) throw new SyntaxProblem('this string has no closing quote', column);
    return { kind: 'string', text, column };
  }
  const text = matchAt(CHARACTER, line, index)?.[0];
  if (text) return { kind: 'integer', text, column, value: BigInt(stringBytes(text)[0]) };
  const code = (line.codePointAt(index) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  const hint = first > '~' ? 'word processors and web pages swap in look-alikes' : undefined;
  throw new SyntaxProblem(`unexpected character U+${code}`, column, hint);
}

/** The tokens of one line from `start` up to its `;` or `//` comment, then one of kind `end`. */
export function tokenise(line: string, start = 0): Token[] {
  const tokens: Token[] = [];
  let index = start;
  let end = start;
  for (;;) {
    SPACE.lastIndex = index;
    if (SPACE.test(line)) index = SPACE.lastIndex;
    if (index >= line.length || line[index] === ';' || line.startsWith('//', index)) break;
    const checksum = tokens.at(-1)?.text === 'md5' && matchAt(CHECKSUM, line, index)?.[0];
    const token: Token = checksum
      ? { kind: 'name', text: checksum, column: index + 1 }
      : tokenAt(line, index);
    tokens.push(token);
    index += token.text.length;
    end = index;
  }
  tokens.push({ kind: 'end', text: '', column: end + 1 });
  return tokens;
}

/** The bytes that a quoted string spells, with C's escapes. */
export function stringBytes(quoted: string): Uint8Array {
  const encoder = new TextEncoder();
  const bytes: number[] = [];
  const pieces = /\\([0-7]{1,3})|\\[xX]([\da-fA-F]+)|\\(.)|[^\\]+/g;
  for (const [plain, octal, hex, letter] of quoted.slice(1, -1).matchAll(pieces)) {
    if (octal) bytes.push(Number.parseInt(octal, 8));
    else if (hex) bytes.push(Number.parseInt(hex.slice(-2), 16));
    else if (letter) bytes.push(ESCAPES[letter] ?? letter.charCodeAt(0));
    else for (const byte of encoder.encode(plain)) bytes.push(byte);
  }
  return Uint8Array.from(bytes);
}

/** The text that a quoted string spells. */
export function stringValue(quoted: string): string {
  return quoted.includes('\\')
    ? new TextDecoder().decode(stringBytes(quoted))
    : quoted.slice(1, -1);
}
