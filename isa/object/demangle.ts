/* The part of the Itanium C++ mangling that kernels use, spelt as llvm-cxxfilt spells it. */

const BUILT_IN: ReadonlyMap<string, string> = new Map(
  Object.entries({
    v: 'void',
    b: 'bool',
    c: 'char',
    a: 'signed char',
    h: 'unsigned char',
    s: 'short',
    t: 'unsigned short',
    i: 'int',
    j: 'unsigned int',
    l: 'long',
    m: 'unsigned long',
    x: 'long long',
    y: 'unsigned long long',
    n: '__int128',
    o: 'unsigned __int128',
    f: 'float',
    d: 'double',
    e: 'long double',
    w: 'wchar_t',
    Dh: 'half',
    DF16_: '_Float16',
    DF16b: 'std::bfloat16_t',
  }),
);
const INTEGER_SUFFIXES: ReadonlyMap<string, string> = new Map(
  Object.entries({ i: '', j: 'u', l: 'l', m: 'ul', x: 'll', y: 'ull' }),
);
const MAX_LENGTH = 4096;
const MAX_DEPTH = 64;

class Unreadable extends Error {}

class Demangler {
  /** The name without template arguments, as far as it has been read. */
  stem = '';
  plainName?: string;
  private rest: string;
  private depth = 0;
  private readonly substitutions: string[] = [];
  private templateArguments: string[] = [];

  constructor(mangled: string) {
    this.rest = mangled.slice('_Z'.length);
  }

  signature(): string {
    this.plainName = this.name(true);
    // A template's signature starts with its return type.
    if (this.plainName.endsWith('>')) this.type();
    const parameters: string[] = [];
    while (this.rest && !this.rest.startsWith('.')) parameters.push(this.type());
    return `${this.plainName}(${parameters.filter((type) => type && type !== 'void').join(', ')})`;
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    const match = pattern.exec(this.rest) ?? undefined;
    if (match) this.rest = this.rest.slice(match[0].length);
    return match;
  }

  private need<T>(value: T | undefined): T {
    if (value === undefined || this.depth > MAX_DEPTH) throw new Unreadable();
    return value;
  }

  private remember(text: string): string {
    this.substitutions.push(this.need(text.length > MAX_LENGTH ? undefined : text));
    return text;
  }

  private identifier(): string {
    const length = Number(this.need(this.take(/^L?(\d+)/))[1]);
    const text = this.need(length > this.rest.length ? undefined : this.rest.slice(0, length));
    this.rest = this.rest.slice(length);
    return text.startsWith('_GLOBAL__N') ? '(anonymous namespace)' : text;
  }

  /** `S_`, `S0_`… and `T_`, `T0_`… count from 0. */
  private backReference(pattern: RegExp, radix: number, known: string[]): string | undefined {
    const digits = this.take(pattern)?.[1];
    if (digits === undefined) return undefined;
    return this.need(known[digits ? Number.parseInt(digits, radix) + 1 : 0]);
  }

  private name(ofFunction: boolean): string {
    const nested = this.take(/^NK?/);
    let text = this.take(/^St/) ? 'std' : '';
    let remembered = true;
    const substituted = text
      ? undefined
      : this.backReference(/^S([\dA-Z]*)_/, 36, this.substitutions);
    if (substituted) text = substituted;
    const extend = (read: () => string): void => {
      if (!remembered) this.remember(text);
      text += read();
      remembered = false;
    };
    const component = (): string => {
      const identifier = this.identifier();
      if (ofFunction) this.stem += `${this.stem && '::'}${identifier}`;
      return `${text && '::'}${identifier}`;
    };
    const argumentList = (): string => {
      const args = this.argumentsUntilEnd();
      if (ofFunction) this.templateArguments = args;
      return `<${args.filter(Boolean).join(', ')}>`;
    };
    if (nested) {
      while (!this.take(/^E/)) extend(this.take(/^I/) ? argumentList : component);
    } else {
      if (!substituted) extend(component);
      if (this.take(/^I/)) extend(argumentList);
    }
    return ofFunction || remembered ? text : this.remember(text);
  }

  private argumentsUntilEnd(): string[] {
    const args: string[] = [];
    this.need(++this.depth);
    while (!this.take(/^E/)) {
      if (this.take(/^J/)) args.push(this.argumentsUntilEnd().join(', '));
      else args.push(this.take(/^L/) ? this.literal() : this.type());
    }
    this.depth--;
    return args;
  }

  private literal(): string {
    const suffix = INTEGER_SUFFIXES.get(this.rest[0]);
    const type = this.type();
    const value = this.need(this.take(/^(n?\d+)E/))[1].replace('n', '-');
    if (type === 'bool') return String(value !== '0');
    return suffix === undefined ? `(${type})${value}` : value + suffix;
  }

  private type(): string {
    this.need(++this.depth);
    const text = this.compoundType() ?? this.name(false);
    this.depth--;
    return text;
  }

  private compoundType(): string | undefined {
    const code = this.take(/^(DF16[_b]|Dh|[a-qs-z])/)?.[0];
    if (code) return this.need(BUILT_IN.get(code));
    const pointer = this.take(/^[PRO]/)?.[0];
    if (pointer) return this.remember(this.type() + { P: '*', R: '&', O: '&&' }[pointer]);
    const qualifiers = this.take(/^[rVK]+/)?.[0];
    if (qualifiers) {
      const words = [...qualifiers].map(
        (each) => ({ r: 'restrict', V: 'volatile', K: 'const' })[each],
      );
      return this.remember([this.type(), ...words.reverse()].join(' '));
    }
    const lanes = this.take(/^Dv(\d+)_/)?.[1];
    if (lanes) return this.remember(`${this.type()} vector[${lanes}]`);
    if (this.take(/^Dp/)) return this.remember(this.type());
    const parameter = this.backReference(/^T(\d*)_/, 10, this.templateArguments);
    return parameter === undefined ? undefined : this.remember(parameter);
  }
}

function demangle(symbol: string): { plainName: string; signature?: string } {
  if (!symbol.startsWith('_Z')) {
    // A pasted listing has names that are demangled already.
    const signature = symbol.replace(/^void /, '');
    const parameters = signature
      .replace('(anonymous', '_anonymous')
      .indexOf('(', templateEnd(signature));
    return parameters > 0
      ? { plainName: signature.slice(0, parameters), signature }
      : { plainName: symbol };
  }
  const demangler = new Demangler(symbol.slice(0, MAX_LENGTH));
  try {
    const signature = demangler.signature();
    return { plainName: demangler.plainName ?? symbol, signature };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { plainName: demangler.plainName ?? (demangler.stem ? `${demangler.stem}<…>` : symbol) };
  }
}

/** Where a template's arguments end, since they may hold parentheses of their own. */
function templateEnd(signature: string): number {
  return Math.max(signature.indexOf('>('), 0);
}

/** Such as `ns::scale<float>`. */
export function plainNameOf(symbol: string): string {
  return demangle(symbol).plainName;
}

/** Such as `ns::scale<float>(float*, int)`, if the symbol says. */
export function signatureOf(symbol: string): string | undefined {
  return demangle(symbol).signature;
}
