import { InputError } from '../errors.ts';

/*
 * The part of YAML that kernel metadata uses: block and flow collections, plain and quoted
 * scalars, comments and tags. A full parser takes longer to load than a small kernel takes to run.
 */

const MAX_DEPTH = 32;
const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'/y;
const KEY = /^("(?:[^"\\]|\\.)*" *|'(?:[^']|'')*' *|[^\s"'[{](?:[^:]|:(?=\S))*):(?:\s+|$)/;
const FLOW_PLAIN = /(?:[^,:[\]{}]|:(?![\s,[\]{}]))*/y;
const BEFORE_COMMENT =
  /^(?:[^#"']+|(?<![^\s[{,:])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|["']|(?<=\S)#)*/;
const TAG = /^!\S*\s*/;

interface Row {
  indent: number;
  text: string;
  readonly line: number;
}

type Mapping = Record<string, unknown>;

function scalar(text: string): unknown {
  if (text.startsWith("'")) return text.slice(1, -1).replaceAll("''", "'");
  if (text.startsWith('"')) {
    return text.slice(1, -1).replace(/\\(.)/g, (_, letter) => (letter === 'n' ? '\n' : letter));
  }
  if (/^(-?\d+|0x[\da-f]+)$/i.test(text)) return Number(text);
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return ['', '~', 'null'].includes(text) ? null : text;
}

class Parser {
  private index = 0;
  /** The value being read, from its first character that is not yet used. */
  private rest = '';

  constructor(
    private readonly rows: Row[],
    private readonly file: string,
  ) {}

  document(): unknown {
    const value = this.block(0, 0);
    if (this.index < this.rows.length) this.fail('this line is not indented like those around it');
    return value;
  }

  private fail(cause: string, row = this.rows[Math.min(this.index, this.rows.length - 1)]): never {
    throw new InputError({ file: this.file, line: row.line, message: `bad metadata: ${cause}` });
  }

  private failInValue(cause: string): never {
    return this.fail(cause, this.rows[this.index - 1]);
  }

  private atItem(): boolean {
    return /^-(\s|$)/.test(this.rows[this.index]?.text ?? '');
  }

  private block(leastIndent: number, depth: number): unknown {
    const row = this.rows[this.index];
    if (!row || row.indent < leastIndent) return null;
    if (depth > MAX_DEPTH) this.fail(`it nests more than ${MAX_DEPTH} deep`);
    if (this.atItem()) return this.sequence(row.indent, depth);
    return KEY.test(row.text) ? this.mapping(row.indent, depth) : this.inline(row.text, depth);
  }

  private sequence(indent: number, depth: number): unknown[] {
    const items: unknown[] = [];
    while (this.atItem() && this.rows[this.index].indent === indent) {
      const row = this.rows[this.index];
      const text = row.text.slice(1).trimStart();
      row.indent += row.text.length - text.length;
      row.text = text;
      if (!text) this.index++;
      items.push(this.block(indent + 1, depth + 1));
    }
    return items;
  }

  private mapping(indent: number, depth: number): Mapping {
    const entries: Mapping = Object.create(null);
    while (this.rows[this.index]?.indent === indent && !this.atItem()) {
      const { text } = this.rows[this.index];
      const [head, spelling] = KEY.exec(text) ?? this.fail("expected 'key: value'");
      const key = String(scalar(spelling.trim()));
      if (key in entries) this.fail(`${key} is given twice`);
      if (head.length < text.length) {
        entries[key] = this.inline(text.slice(head.length), depth);
      } else {
        this.index++;
        // A sequence need not be indented under its key.
        entries[key] = this.block(this.atItem() ? indent : indent + 1, depth + 1);
      }
    }
    return entries;
  }

  private inline(text: string, depth: number): unknown {
    if (/^[&*|>]/.test(text)) this.fail('anchors, aliases and block scalars are not read');
    this.index++;
    this.rest = text.replace(TAG, '');
    if (!/^["'[{]/.test(this.rest)) return scalar(this.rest);
    const value = this.flow(depth);
    if (this.rest.trim()) this.failInValue(`unexpected '${this.rest.trim()}'`);
    return value;
  }

  /** A flow collection may go on over several rows. */
  private accept(character: string): boolean {
    this.rest = this.rest.trimStart();
    if (!this.rest) {
      if (this.index === this.rows.length) this.failInValue('a bracket is never closed');
      this.rest = this.rows[this.index++].text;
    }
    if (!this.rest.startsWith(character)) return false;
    this.rest = this.rest.slice(1);
    return true;
  }

  private eachUntil(closer: string, read: () => void): void {
    while (!this.accept(closer)) {
      read();
      if (this.accept(closer)) return;
      if (!this.accept(',')) this.failInValue(`expected ',' or '${closer}'`);
    }
  }

  private flow(depth: number): unknown {
    if (depth > MAX_DEPTH) this.failInValue(`it nests more than ${MAX_DEPTH} deep`);
    if (this.accept('[')) {
      const items: unknown[] = [];
      this.eachUntil(']', () => items.push(this.flow(depth + 1)));
      return items;
    }
    if (this.accept('{')) {
      const entries: Mapping = Object.create(null);
      this.eachUntil('}', () => {
        const key = String(this.flow(depth + 1));
        if (!this.accept(':')) this.failInValue(`expected ':' after ${key}`);
        entries[key] = this.flow(depth + 1);
      });
      return entries;
    }
    this.rest = this.rest.replace(TAG, '');
    const pattern = /^["']/.test(this.rest) ? QUOTED : FLOW_PLAIN;
    pattern.lastIndex = 0;
    const [text] = pattern.exec(this.rest) ?? this.failInValue('a quote is never closed');
    this.rest = this.rest.slice(text.length);
    return scalar(text.trim());
  }
}

const LONGEST_LINE = 65_536;

/** Lines in errors count from the document's first. */
export function parseYaml(lines: readonly string[], file: string): unknown {
  const rows: Row[] = [];
  lines.forEach((whole, index) => {
    const line = index + 1;
    if (whole.length > LONGEST_LINE) {
      throw new InputError({ file, line, message: 'bad metadata: this line is too long' });
    }
    const content = whole.includes('#') ? (BEFORE_COMMENT.exec(whole)?.[0] ?? '') : whole;
    const text = content.trim();
    if (/^(---|\.\.\.|;.*|\/\/.*|)$/.test(text)) return;
    rows.push({ indent: content.length - content.trimStart().length, text, line });
  });
  return new Parser(rows, file).document();
}
