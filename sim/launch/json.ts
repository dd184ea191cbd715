// JSON that remembers where each value stood, which `JSON.parse` cannot. It also takes what
// people and Python write: comments, trailing commas, NaN and Infinity.
import { type Diagnostic, InputError } from '../../isa/errors.ts';

export type Path = readonly (string | number)[];
export type Place = Pick<Diagnostic, 'file' | 'line' | 'column' | 'source'>;

export interface JsonDocument {
  /** Objects have no prototype. Whole numbers past 2^53 are strings, and so stay exact. */
  readonly value: unknown;
  /** Where a value or its key stands; if there is none, the nearest one that encloses it. */
  locate(path: Path, part?: 'key'): Place;
}

const DEEPEST_NESTING = 32;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?(?![\w.])/y;
const WORD = /[-+.\w]+/y;
const BLANK = /\s+|\/\/.*/y;
const WORDS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', 'nan'],
  ['Infinity', 'inf'],
  ['-Infinity', '-inf'],
]);

interface Offsets {
  readonly keys: Record<string, number>;
  readonly values: Record<string | number, number>;
}

class JsonReader {
  at = 0;
  readonly offsets = new Map<unknown, Offsets>();

  constructor(
    private readonly text: string,
    private readonly file: string,
  ) {}

  placeOf(offset: number): Place {
    const before = this.text.slice(0, offset).split('\n');
    const column = before[before.length - 1].length + 1;
    const end = this.text.indexOf('\n', offset);
    const source = this.text.slice(offset - column + 1, end < 0 ? undefined : end);
    return { file: this.file, line: before.length, column, source };
  }

  fail(message: string, hint?: string): never {
    throw new InputError({ ...this.placeOf(this.at), message, hint });
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text)?.[0];
  }

  /** The next character that counts, or '' at the end. */
  peek(): string {
    for (;;) {
      const blank = this.match(BLANK);
      if (blank) this.at += blank.length;
      else if (this.text.startsWith('/*', this.at)) {
        const end = this.text.indexOf('*/', this.at + 2);
        if (end < 0) this.fail('this comment is never closed');
        this.at = end + 2;
      } else return this.text.charAt(this.at);
    }
  }

  private expected(what: string): never {
    const found = this.peek();
    if (found === '') {
      this.at = this.text.trimEnd().length;
      this.fail(`expected ${what}, but the file ends`);
    }
    const word = this.match(WORD)?.slice(0, 40);
    let hint: string | undefined;
    if (/['“”‘’]/.test(found)) hint = 'JSON needs plain double quotes';
    else if (word && WORDS.has(word.toLowerCase())) hint = `write ${word.toLowerCase()}`;
    else if (word && !what.startsWith("'")) hint = `write "${word}", in double quotes`;
    this.fail(`expected ${what}, but found ${word ?? found}`, hint);
  }

  private string(): string {
    let end = this.at + 1;
    while (this.text[end] !== '"') {
      if (end >= this.text.length || this.text[end] === '\n')
        this.fail('this string is never closed');
      end += this.text[end] === '\\' ? 2 : 1;
    }
    try {
      const value: string = JSON.parse(this.text.slice(this.at, end + 1));
      this.at = end + 1;
      return value;
    } catch {
      this.fail('this string has a bad escape or control character', 'write / or \\\\ in paths');
    }
  }

  private members(container: object, close: string, depth: number): unknown {
    if (depth > DEEPEST_NESTING) this.fail(`this is nested over ${DEEPEST_NESTING} deep`);
    const offsets: Offsets = { keys: Object.create(null), values: Object.create(null) };
    this.offsets.set(container, offsets);
    this.at++;
    while (this.peek() !== close) {
      const key = Array.isArray(container) ? container.length : this.key(offsets);
      this.peek();
      offsets.values[key] = this.at;
      Reflect.set(container, key, this.value(depth + 1));
      if (this.peek() === ',') this.at++;
      else if (this.peek() !== close) this.expected(`',' or '${close}'`);
    }
    this.at++;
    return container;
  }

  private key(offsets: Offsets): string {
    if (this.peek() !== '"') this.expected('a key');
    const start = this.at;
    const key = this.string();
    if (key in offsets.keys) {
      this.at = start;
      this.fail(`"${key}" is given twice: first on line ${this.placeOf(offsets.keys[key]).line}`);
    }
    offsets.keys[key] = start;
    if (this.peek() !== ':') this.expected("':'");
    this.at++;
    return key;
  }

  value(depth: number): unknown {
    const first = this.peek();
    if (first === '{') return this.members(Object.create(null), '}', depth);
    if (first === '[') return this.members([], ']', depth);
    if (first === '"') return this.string();
    const number = this.match(NUMBER);
    const word = number ?? this.match(WORD) ?? '';
    if (number === undefined && !WORDS.has(word)) this.expected('a value');
    this.at += word.length;
    if (number === undefined) return WORDS.get(word);
    return /^-?\d+$/.test(number) && !Number.isSafeInteger(Number(number))
      ? number
      : Number(number);
  }
}

export function parseJson(text: string, file: string): JsonDocument {
  const reader = new JsonReader(text, file);
  reader.peek();
  const start = reader.at;
  const value = reader.value(0);
  if (reader.peek() !== '') reader.fail('there is more after the end of the document');

  const locate = (path: Path, part?: 'key'): Place => {
    let [inner, offset] = [value, start];
    for (const [depth, key] of path.entries()) {
      const offsets = reader.offsets.get(inner);
      if (offsets?.values[key] === undefined) break;
      const wantsKey = part === 'key' && depth === path.length - 1;
      offset = (wantsKey ? offsets.keys[key] : undefined) ?? offsets.values[key];
      inner = Reflect.get(inner as object, key);
    }
    return reader.placeOf(offset);
  };
  return { value, locate };
}
