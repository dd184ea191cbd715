// exp2, log2, sin and cos in SIMD, as series in doubles. A lane whose sum is too near a rounding
// boundary to be sure of is left to the plain back end, so that both give the same bits.
import { numberToSingle } from '../../../isa/lanes/floats.ts';
import { flushesInputs, flushesOutputs } from '../../../isa/mode.ts';
import { type DoubleResult, doubleConstant, join } from './doubles.ts';
import {
  demote,
  EXPONENT,
  flush,
  isNotANumber,
  magnitude,
  promote,
  reciprocalRoots,
  roundToHalf,
  SIGN,
  widen,
} from './floats.ts';
import { op, select, shift, type Vector, vector } from './vector.ts';

const INFINITY = EXPONENT;
const SMALLEST_NORMAL = 0x800000;
/** Of a series below, relative to its sum. The worst, exp2's, is under 2^-46. */
const LARGEST_ERROR = 2 ** -42;

/** Four singles' results as two vectors of doubles, and the lanes that they do not hold for. */
type Approximation = (x: Vector) => { doubles: Vector[]; outside: Vector };

const factorial = (n: number): number => (n === 0 ? 1 : n * factorial(n - 1));
const signOf = (x: Vector): Vector => op('and', x, SIGN);
const notFinite = (x: Vector): Vector => op('lessS', INFINITY - 1, magnitude(x));
const notPositiveNormal = (x: Vector): Vector =>
  op('lessU', INFINITY - SMALLEST_NORMAL - 1, op('sub', x, SMALLEST_NORMAL));

/** The sum of `coefficient(k) * x^k` over the first `terms`, by Horner's rule. */
function series(x: Vector, terms: number, coefficient: (k: number) => number): Vector {
  return Array.from({ length: terms }, (_, k) => doubleConstant(coefficient(k))).reduceRight(
    (later, term) => op('f64Add', op('f64Mul', later, x), term),
  );
}

/** Every power beyond ±200 gives zero or infinity, as 200 does. */
const exp2: Approximation = (x) => {
  const limited = op('or', op('minS', magnitude(x), numberToSingle(200)), signOf(x));
  const whole = op('f32Nearest', limited);
  const scales = join(vector(0), shift('shl', op('add', op('truncateS', whole), 1023), 20));
  const doubles = promote(op('f32Sub', limited, whole)).map((rest, pair) => {
    const power = series(rest, 12, (k) => Math.LN2 ** k / factorial(k));
    return op('f64Mul', power, scales[pair]);
  });
  return { doubles, outside: isNotANumber(x) };
};

/** With m between √½ and √2, ln m is 2 atanh((m - 1) / (m + 1)). */
const log2: Approximation = (x) => {
  const exponent = shift('sar', op('sub', x, numberToSingle(Math.SQRT1_2)), 23);
  const exponents = promote(op('convertS', exponent));
  const one = doubleConstant(1);
  const doubles = promote(op('sub', x, shift('shl', exponent, 23))).map((m, pair) => {
    const ratio = op('f64Div', op('f64Sub', m, one), op('f64Add', m, one));
    const sum = series(op('f64Mul', ratio, ratio), 9, (k) => (2 * Math.LOG2E) / (2 * k + 1));
    return op('f64Add', exponents[pair], op('f64Mul', ratio, sum));
  });
  return { doubles, outside: notPositiveNormal(x) };
};

/** For at most a quarter of a turn, either way. */
function sineOfTurns(turns: Vector): Vector {
  const coefficient = (k: number): number =>
    ((-1) ** k * (2 * Math.PI) ** (2 * k + 1)) / factorial(2 * k + 1);
  return op('f64Mul', turns, series(op('f64Mul', turns, turns), 10, coefficient));
}

const partOfTurn = (x: Vector): Vector => op('f32Sub', x, op('f32Nearest', x));

const sin: Approximation = (x) => {
  const rest = partOfTurn(x);
  const mirrored = op('f32Sub', op('or', numberToSingle(0.5), signOf(rest)), rest);
  const folded = select(op('lessS', numberToSingle(0.25), magnitude(rest)), mirrored, rest);
  const isMinusZero = op('equal', x, SIGN);
  return {
    doubles: promote(folded).map(sineOfTurns),
    outside: op('or', notFinite(x), isMinusZero),
  };
};

const cos: Approximation = (x) => ({
  doubles: promote(magnitude(partOfTurn(x))).map((rest) =>
    sineOfTurns(op('f64Sub', doubleConstant(0.25), rest)),
  ),
  outside: notFinite(x),
});

const rsq: Approximation = (x) => ({
  doubles: reciprocalRoots(x),
  outside: notPositiveNormal(x),
});

const APPROXIMATIONS: Record<string, Approximation> = { exp2, log2, sin, cos, rsq };

function rounded(doubles: readonly Vector[], format: 'f16' | 'f32'): [Vector, unsure: Vector] {
  if (format === 'f16') {
    // A sum that is near a midpoint between halves rounds, as a single, to that very midpoint.
    const { bits, atMidpoint } = roundToHalf(demote(doubles));
    return [bits, atMidpoint];
  }
  const [smaller, larger] = [1 - LARGEST_ERROR, 1 + LARGEST_ERROR].map((factor) =>
    demote(doubles.map((pair) => op('f64Mul', pair, doubleConstant(factor)))),
  );
  return [smaller, op('not', op('equal', smaller, larger))];
}

/** Nothing if the primitive is not one of these. */
export function lowerTranscendental(
  name: string,
  [source]: readonly Vector[],
  mode: number,
): DoubleResult | undefined {
  const [operation, format] = name.split('.');
  const approximate = APPROXIMATIONS[operation];
  if (!approximate || (format !== 'f16' && format !== 'f32')) return undefined;
  const x = flushesInputs(mode, format) ? flush(source, format) : source;
  const { doubles, outside } = approximate(format === 'f16' ? widen(x) : x);
  const [bits, unsure] = rounded(doubles, format);
  return {
    words: [flushesOutputs(mode, format) ? flush(bits, format) : bits],
    exception: op('or', outside, unsure),
  };
}
