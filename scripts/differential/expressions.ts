// Random expressions with no side effects, and with one defined value on every machine.
import type { Choice, Random } from './random.ts';
import {
  bitsOf,
  elementOf,
  FLOATS,
  floatBits,
  INTEGERS,
  integerBits,
  isFloat,
  lengthOf,
  POOL,
  SCALARS,
  VECTORS,
} from './values.ts';

export interface Variable {
  readonly name: string;
  readonly type: string;
}

export interface ArrayVariable extends Variable {
  readonly length: number;
}

export interface Callee extends Variable {
  readonly parameters: readonly string[];
}

/** Constants that instructions can hold inline, and a few that they cannot. */
const ROUND_FLOATS = ['0.0', '0.5', '1.0', '2.0', '4.0', '-0.5', '-1.0', '-2.0', '3.0', '0.1'];
const COMPARISONS = ['<', '<=', '==', '!=', '>', '>='];
const ROUNDINGS = ['floor', 'ceil', 'trunc', 'roundeven', 'abs'];
const SATURATING = ['saturatedSum', 'saturatedDifference'];
const LIBM_SUFFIX: Readonly<Record<string, string>> = { f32: 'f', f64: '' };

export class Expressions {
  readonly variables: Variable[] = [];
  readonly arrays: ArrayVariable[] = [];
  readonly callees: Callee[] = [];

  /** Loads are the same in all lanes with probability `uniformity`, to reach the scalar unit. */
  constructor(
    private readonly random: Random,
    private readonly uniformity: number,
  ) {}

  of(type: string, depth: number): string {
    if (depth <= 0) return this.leaf(type);
    const next = (other = type): string => this.of(other, depth - 1 - this.random.below(2));
    if (lengthOf(type) > 1) return this.random.choose(this.vector(type, next));
    const own = isFloat(type) ? this.float(type, next) : this.integer(type, next);
    return `(${type})(${this.random.choose([...own, ...this.anyScalar(type, next, depth)])})`;
  }

  condition(depth: number): string {
    const { random } = this;
    const type = random.pick(SCALARS);
    const operand = (): string => this.of(type, depth - 1);
    const inner = (): string => this.condition(depth - 1);
    const floatTest = (): string => random.pick(['isnan', 'isinf', 'isfinite', 'isnormal']);
    const overflow = (): string => random.pick(['sumOverflows', 'productOverflows']);
    return random.choose([
      [8, () => `(${operand()} ${random.pick(COMPARISONS)} ${operand()})`],
      [depth > 0 ? 2 : 0, () => `(${inner()} ${random.pick(['&&', '||', '!='])} !${inner()})`],
      [isFloat(type) ? 2 : 0, () => `(bool)__builtin_${floatTest()}(${operand()})`],
      [isFloat(type) ? 0 : 1, () => `${overflow()}(${operand()}, ${operand()})`],
      [isFloat(type) ? 0 : 1, () => `(bool)(${operand()} >> ${random.below(bitsOf(type))} & 1)`],
    ]);
  }

  load(type: string): string {
    const start = this.random.below(POOL);
    const index = this.random.chance(this.uniformity)
      ? start
      : `(t * ${1 + 2 * this.random.below(8)} + ${start}) % ${POOL}`;
    return `in->${type}s[${index}]`;
  }

  private leaf(type: string): string {
    const variables = this.variables.filter((variable) => variable.type === type);
    const isVector = lengthOf(type) > 1;
    return this.random.choose([
      [variables.length > 0 ? 6 : 0, () => this.random.pick(variables).name],
      [isVector ? 3 : 0, () => this.gather(type, (element) => this.leaf(element))],
      [isVector ? 0 : 3, () => this.load(type)],
      [isVector ? 0 : 2, () => this.constant(type)],
    ]);
  }

  private constant(type: string): string {
    const { random } = this;
    const width = bitsOf(type);
    if (!isFloat(type)) return `(${type})0x${integerBits(random, width).toString(16)}ull`;
    if (random.chance(0.6)) return `(${type})${random.pick(ROUND_FLOATS)}`;
    return `__builtin_bit_cast(${type}, (u${width})0x${floatBits(random, type).toString(16)}ull)`;
  }

  private gather(type: string, element: (type: string) => string): string {
    const elements = Array.from({ length: lengthOf(type) }, () => element(elementOf(type)));
    return `(${type}{${elements.join(', ')}})`;
  }

  private anyScalar(
    type: string,
    next: (type?: string) => string,
    depth: number,
  ): Choice<string>[] {
    const { random } = this;
    const vectors = VECTORS.filter((vector) => elementOf(vector) === type);
    const arrays = this.arrays.filter((array) => array.type === type);
    const callees = this.callees.filter((callee) => callee.type === type);
    const index = (length: number): string =>
      random.chance(0.3) ? `${random.below(length)}` : `${next('u32')} % ${length}`;
    const lane = (vector: string): string => `(${next(vector)})[${index(lengthOf(vector))}]`;
    const entry = ({ name, length }: ArrayVariable): string =>
      random.chance(0.25) ? `through(${name}, ${index(length)})` : `${name}[${index(length)}]`;
    const call = ({ name, parameters }: Callee): string =>
      `${name}(in, t, ${parameters.map((parameter) => next(parameter)).join(', ')})`;
    return [
      [3, () => `${this.condition(depth - 1)} ? ${next()} : ${next()}`],
      [2, () => `${random.pick(['lesser', 'greater'])}(${next()}, ${next()})`],
      [4, () => next(random.pick(INTEGERS))],
      [1, () => `in->${type}s[${index(POOL)}]`],
      [vectors.length > 0 ? 3 : 0, () => lane(random.pick(vectors))],
      [arrays.length > 0 ? 10 : 0, () => entry(random.pick(arrays))],
      [callees.length > 0 ? 10 : 0, () => call(random.pick(callees))],
    ];
  }

  private integer(type: string, next: (type?: string) => string): Choice<string>[] {
    const { random } = this;
    const width = bitsOf(type);
    const unsigned = `u${width}`;
    const signed = type.startsWith('i');
    // Unsigned and at least as wide as int, so that it wraps.
    const wide = (): string => `(u${Math.max(width, 32)})${next()}`;
    const shift = (): string =>
      random.chance(0.5) ? `${random.below(width)}` : `(${next()} & ${width - 1})`;
    const double = width === 64 ? `${signed ? '' : 'unsigned '}__int128` : `${type[0]}64`;
    const low24 = (): string => `(${type[0]}64)((${type[0]}32)((u32)${next()} << 8) >> 8)`;
    // clang 19 forgets to narrow the count of a small type's leading zeros if that of 0 is -1.
    const ofZero = (): number => random.pick([width < 32 ? width : -1, width]);
    const limit = (): string => this.constant(type);
    const builtin = (names: string[]): string => `__builtin_${random.pick(names)}`;
    return [
      [10, () => `${wide()} ${random.pick(['+', '-', '*', '&', '|', '^'])} ${wide()}`],
      [2, () => `${wide()} * ${wide()} + ${wide()}`],
      [1, () => `${random.pick(['-', '~'])}${wide()}`],
      [3, () => `${random.pick(['quotient', 'remainder_'])}(${next()}, ${next()})`],
      [2, () => `${wide()} << ${shift()}`],
      [2, () => `${next()} >> ${shift()}`],
      [2, () => `${next()} >> ${shift()} & ((1ull << ${shift()}) - 1)`],
      [1, () => `(${type})(${wide()} << ${random.below(width)}) >> ${shift()}`],
      [1, () => `(${double})${next()} * (${double})${next()} >> ${width}`],
      [width >= 32 ? 2 : 0, () => `${low24()} * ${low24()} >> ${random.pick([0, 0, 32])}`],
      [1, () => `distance(${next()}, ${next()})`],
      [1, () => `lesser(greater(${next()}, ${limit()}), ${limit()})`],
      [1, () => `__builtin_popcountg((${unsigned})${next()})`],
      [2, () => `${builtin(['clzg', 'ctzg'])}((${unsigned})${next()}, ${ofZero()})`],
      [1, () => `__builtin_bitreverse${width}(${next()})`],
      [width > 8 ? 1 : 0, () => `__builtin_bswap${width}(${next()})`],
      [1, () => `${builtin(['rotateleft', 'rotateright'])}${width}(${next()}, ${shift()})`],
      [2, () => `${random.pick(SATURATING)}(${next()}, ${next()})`],
      [3, () => `truncated<${type}>(${next(random.pick(FLOATS))})`],
      [1, () => `bits(${next(random.pick(FLOATS))})`],
      [
        width === 32 ? 2 : 0,
        () => `__builtin_bit_cast(u32, ${next(random.pick(['u8x4', 'u16x2']))})`,
      ],
    ];
  }

  /** What scalars and vectors of floats have in common. */
  private floatArithmetic(next: () => string): Choice<string>[] {
    const { random } = this;
    const binary = (a: string, operator: string, b: string): string =>
      operator === '-' ? `difference(${a}, ${b})` : `(${a} ${operator} ${b})`;
    return [
      [12, () => binary(next(), random.pick(['+', '-', '*']), next())],
      [4, () => `fused(${next()}, ${next()}, ${next()})`],
      [2, () => `(-${next()})`],
      [3, () => `${random.pick(['minimum', 'maximum'])}(${next()}, ${next()})`],
      [3, () => `__builtin_elementwise_${random.pick(ROUNDINGS)}(${next()})`],
    ];
  }

  private float(type: string, next: (type?: string) => string): Choice<string>[] {
    const { random } = this;
    // The compiler does not promise the nearest half for a quotient or a square root.
    const exact = type === 'f16' ? 0 : 1;
    const libm = (name: string): string => `__builtin_${name}${LIBM_SUFFIX[type]}`;
    return [
      ...this.floatArithmetic(next),
      [3 * exact, () => `${next()} / ${next()}`],
      [2 * exact, () => `${libm('sqrt')}(${libm('fabs')}(${next()}))`],
      [exact, () => `${libm('ldexp')}(${next()}, ${next('i8')})`],
      [exact, () => `${libm('round')}(${next()})`],
      [1, () => `__builtin_elementwise_copysign(${next()}, quiet(${next()}))`],
      [1, () => `minimum(maximum(${next()}, (${type})0), (${type})1)`],
      [1, () => `quiet(__builtin_bit_cast(${type}, ${next(`u${bitsOf(type)}`)}))`],
      [5, () => `converted((${type})${next(random.pick(FLOATS))})`],
    ];
  }

  private vector(type: string, next: (type?: string) => string): Choice<string>[] {
    const { random } = this;
    const length = lengthOf(type);
    const swizzle = (): string =>
      Array.from({ length }, () => 'xyzw'[random.below(length)]).join('');
    // Only floats can be out of an integer's range.
    const sources = VECTORS.filter(
      (other) => lengthOf(other) === length && (isFloat(type) || !isFloat(other)),
    );
    const common: Choice<string>[] = [
      [3, () => this.gather(type, next)],
      [3, () => `(${type})(${next()}).${swizzle()}`],
      [2, () => `converted(__builtin_convertvector(${next(random.pick(sources))}, ${type}))`],
    ];
    if (isFloat(type)) return [...common, ...this.floatArithmetic(next)];
    const unsigned = (): string => `__builtin_bit_cast(u${type.slice(1)}, ${next()})`;
    const wrapping = (text: string): string => `__builtin_bit_cast(${type}, ${text})`;
    const shift = (): string => `(${next()} & (${type})${bitsOf(type) - 1})`;
    const paired = (): string =>
      random.pick(['__builtin_elementwise_min', '__builtin_elementwise_max', ...SATURATING]);
    return [
      ...common,
      [8, () => wrapping(`${unsigned()} ${random.pick(['+', '-', '*', '&', '^'])} ${unsigned()}`)],
      [2, () => wrapping(`${unsigned()} << (${unsigned()} & ${bitsOf(type) - 1})`)],
      [2, () => `(${next()} >> ${shift()})`],
      [4, () => `${paired()}(${next()}, ${next()})`],
    ];
  }
}
