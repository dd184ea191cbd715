// The f64 primitives in SIMD. Lanes with NaNs or extreme values are left to the plain back end.
import { highWordOf, lowWordOf } from '../../../isa/lanes/floats.ts';
import { denormalBits } from '../../../isa/mode.ts';
import { demote, isNotANumber, promote, sumError, sumToOdd } from './floats.ts';
import { op, shuffle, type Vector, vector } from './vector.ts';
import type { SimdName } from './wasm.ts';

export interface DoubleResult {
  readonly words: readonly Vector[];
  /** True in the lanes where the words may be wrong. */
  readonly exception?: Vector;
}

/** Four lanes' low and high words, as two vectors of two doubles. */
export function join(low: Vector, high: Vector): Vector[] {
  return [shuffle(low, high, [0, 4, 1, 5]), shuffle(low, high, [2, 6, 3, 7])];
}

function split([first, second]: readonly Vector[]): Vector[] {
  return [shuffle(first, second, [0, 2, 4, 6]), shuffle(first, second, [1, 3, 5, 7])];
}

export function doubleConstant(value: number): Vector {
  return join(vector(lowWordOf(value)), vector(highWordOf(value)))[0];
}

const exponentOf = (high: Vector): Vector => op('and', high, 0x7ff00000);

function finite(doubles: readonly Vector[]): DoubleResult {
  const words = split(doubles);
  return { words, exception: op('equal', exponentOf(words[1]), 0x7ff00000) };
}

type Lowering = (...words: Vector[]) => DoubleResult;

function arithmetic(operation: (...sources: Vector[]) => Vector): Lowering {
  return (...words) => {
    const sources = words.flatMap((low, i) => (i % 2 === 0 ? [join(low, words[i + 1])] : []));
    return finite([0, 1].map((pair) => operation(...sources.map((source) => source[pair]))));
  };
}

const native = (name: SimdName): Lowering => arithmetic((...sources) => op(name, ...sources));

/** What rounding drops from `a * b` (Dekker's product, with Veltkamp's split by 2^27 + 1). */
function productError(a: Vector, b: Vector): Vector {
  const [[aUpper, aLower], [bUpper, bLower]] = [a, b].map((value) => {
    const scaled = op('f64Mul', value, doubleConstant(2 ** 27 + 1));
    const upper = op('f64Sub', scaled, op('f64Sub', scaled, value));
    return [upper, op('f64Sub', value, upper)];
  });
  const first = op('f64Sub', op('f64Mul', aUpper, bUpper), op('f64Mul', a, b));
  const terms = [
    op('f64Mul', aUpper, bLower),
    op('f64Mul', aLower, bUpper),
    op('f64Mul', aLower, bLower),
  ];
  return terms.reduce((total, term) => op('f64Add', total, term), first);
}

/** As `fma64`. Adding a correction of zero could change the sign of a zero, so it is negated. */
function fusedMultiplyAdd(a: Vector, b: Vector, c: Vector): Vector {
  const product = op('f64Mul', a, b);
  const correction = sumToOdd('f64', sumError('f64', c, product), productError(a, b));
  return op('f64Sub', op('f64Add', c, product), op('f64Sub', doubleConstant(0), correction));
}

/** Not zero, and small enough that a product's error term could underflow. */
function isTiny(low: Vector, high: Vector): Vector {
  const isZero = op('equal', op('or', low, op('and', high, 0x7fffffff)), 0);
  return op('andNot', op('lessS', exponentOf(high), (1023 - 400) << 20), isZero);
}

const fma: Lowering = (...words) => {
  const { words: result, exception = vector(0) } = arithmetic(fusedMultiplyAdd)(...words);
  const tiny = op('or', isTiny(words[0], words[1]), isTiny(words[2], words[3]));
  return { words: result, exception: op('or', exception, tiny) };
};

const fromIntegers =
  (name: SimdName): Lowering =>
  (a) => ({
    words: split([a, shuffle(a, a, [2, 3, 2, 3])].map((pair) => op(name, pair))),
  });

const toIntegers =
  (name: SimdName): Lowering =>
  (low, high) => {
    const [first, second] = join(low, high).map((pair) => op(name, pair));
    return { words: [shuffle(first, second, [0, 1, 4, 5])] };
  };

const LOWERINGS: Record<string, Lowering> = {
  'add.f64': native('f64Add'),
  'sub.f64': native('f64Sub'),
  'mul.f64': native('f64Mul'),
  'fma.f64': fma,
  'sqrt.f64': native('f64Sqrt'),
  'rcp.f64': arithmetic((a) => op('f64Div', doubleConstant(1), a)),
  'rsq.f64': arithmetic((a) => op('f64Div', doubleConstant(1), op('f64Sqrt', a))),
  'floor.f64': native('f64Floor'),
  'ceil.f64': native('f64Ceil'),
  'trunc.f64': native('f64Trunc'),
  'nearest.f64': native('f64Nearest'),
  'f32.to.f64': (a) => finite(promote(a)),
  'f64.to.f32': (low, high) => {
    const single = demote(join(low, high));
    return { words: [single], exception: isNotANumber(single) };
  },
  'i32.to.f64': fromIntegers('convertLowS'),
  'u32.to.f64': fromIntegers('convertLowU'),
  'f64.to.i32': toIntegers('truncateDoublesS'),
  'f64.to.u32': toIntegers('truncateDoublesU'),
};

/** Nothing if the primitive has no SIMD form, or the mode flushes its denormals. */
export function lowerDouble(
  name: string,
  args: readonly Vector[],
  mode: number,
): DoubleResult | undefined {
  const allowed = denormalBits('f64') | (name.includes('f32') ? denormalBits('f32') : 0);
  return (mode & allowed) === allowed ? LOWERINGS[name]?.(...args) : undefined;
}
