import { SyntaxProblem } from './problem.ts';
import { stringValue, type Token } from './tokens.ts';
import type { Scope } from './value.ts';

/** For a statement on its own: every name is a symbol that is not defined. */
const EMPTY_SCOPE: Scope = { symbol: (name) => ({ name }) };

export function describeToken(token: Token): string {
  return token.kind === 'end' ? 'the end of the line' : `'${token.text}'`;
}

/** Reads one statement's tokens, as `tokenise` gives them. It never moves past the last. */
export class Cursor {
  /** May be saved and set again, to back out of a guess. */
  position = 0;

  constructor(
    readonly tokens: readonly Token[],
    readonly scope: Scope = EMPTY_SCOPE,
  ) {}

  get atEnd(): boolean {
    return this.peek().kind === 'end';
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.position + ahead, this.tokens.length - 1)];
  }

  next(): Token {
    const token = this.peek();
    if (token.kind !== 'end') this.position++;
    return token;
  }

  /** Whether this punctuation or lower-case word comes next, in either case. */
  sees(text: string, ahead = 0): boolean {
    const token = this.peek(ahead);
    return token.text === text || (token.kind === 'name' && token.text.toLowerCase() === text);
  }

  accept(text: string): boolean {
    if (!this.sees(text)) return false;
    this.position++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.expected(`'${text}'`);
  }

  expectEnd(): void {
    if (!this.atEnd) this.fail(`unexpected ${describeToken(this.peek())}`);
  }

  /** A word as written, or a quoted name. */
  name(what = 'a name'): string {
    const { kind, text } = this.peek();
    if (kind !== 'name' && kind !== 'string') this.expected(what);
    this.position++;
    return kind === 'string' ? stringValue(text) : text;
  }

  string(what = 'a quoted string'): string {
    if (this.peek().kind !== 'string') this.expected(what);
    return this.name();
  }

  expected(what: string, hint?: string): never {
    return this.fail(`expected ${what}, found ${describeToken(this.peek())}`, this.peek(), hint);
  }

  fail(message: string, at: { readonly column: number } = this.peek(), hint?: string): never {
    throw new SyntaxProblem(message, at.column, hint);
  }
}
