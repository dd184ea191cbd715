// 64-bit integers, as pairs of words.
import {
  addWithCarry,
  and,
  equal,
  funnelRight,
  lessS,
  lessU,
  mul,
  mulHighS,
  mulHighU,
  not,
  or,
  sar,
  select,
  shl,
  shr,
  xor,
} from './integer.ts';
import { type Lanes, type Value, words, wordsOf } from './value.ts';

/** Chooses between values of any one width by a truth value. */
export function choose(condition: Lanes, whenTrue: Value, whenFalse: Value): Lanes {
  const others = wordsOf(whenFalse);
  return words(...wordsOf(whenTrue).map((word, i) => select(condition, word, others[i])));
}

/** The sum and the carry out. */
export function add64(a: Lanes, b: Lanes): [Lanes, Lanes] {
  const [aLow, aHigh] = wordsOf(a);
  const [bLow, bHigh] = wordsOf(b);
  const [low, lowCarry] = addWithCarry(aLow, bLow);
  const [high, carry] = addWithCarry(aHigh, bHigh, lowCarry);
  return [words(low, high), carry];
}

export function productU(a: Value, b: Value): Lanes {
  return words(mul(a, b), mulHighU(a, b));
}

export function productS(a: Value, b: Value): Lanes {
  return words(mul(a, b), mulHighS(a, b));
}

export function signExtend(a: Value): Lanes {
  return words(a, sar(a, 31));
}

/** The truth value of a 64-bit integer being negative. */
export function isNegative64(a: Lanes): Lanes {
  return sar(wordsOf(a)[1], 31);
}

/** The nearest signed 32-bit value. */
export function narrowS(a: Lanes): Lanes {
  const [low, high] = wordsOf(a);
  return select(equal(high, sar(low, 31)), low, xor(isNegative64(a), 0x7fffffff));
}

/** The nearest unsigned 32-bit value. */
export function narrowU(a: Lanes): Lanes {
  const [low, high] = wordsOf(a);
  return or(low, not(equal(high, 0)));
}

function pastOneWord(count: Lanes): Lanes {
  return sar(shl(count, 26), 31);
}

export function shl64(a: Lanes, count: Lanes): Lanes {
  const [low, high] = wordsOf(a);
  const shifted = shl(low, count);
  const carried = or(shl(high, count), shr(shr(low, 1), not(count)));
  return choose(pastOneWord(count), words(0, shifted), words(shifted, carried));
}

export function shr64(a: Lanes, count: Lanes): Lanes {
  const [low, high] = wordsOf(a);
  const shifted = shr(high, count);
  const near = words(funnelRight(high, low, count), shifted);
  return choose(pastOneWord(count), words(shifted, 0), near);
}

export function sar64(a: Lanes, count: Lanes): Lanes {
  const [low, high] = wordsOf(a);
  const shifted = sar(high, count);
  const near = words(funnelRight(high, low, count), shifted);
  return choose(pastOneWord(count), signExtend(shifted), near);
}

/** Whether two values of any one width have the same bits. */
export function sameBits(a: Value, b: Value): Lanes {
  const others = wordsOf(b);
  return wordsOf(a)
    .map((word, i) => equal(word, others[i]))
    .reduce((all, same) => and(all, same));
}

function lessBy(lessHigh: typeof lessS, a: Value, b: Value): Lanes {
  const [aLow, aHigh] = wordsOf(a);
  const [bLow, bHigh] = wordsOf(b);
  if (!aHigh) return lessHigh(aLow, bLow);
  return or(lessHigh(aHigh, bHigh), and(equal(aHigh, bHigh), lessU(aLow, bLow)));
}

/** For one word or two. */
export function lessSigned(a: Value, b: Value): Lanes {
  return lessBy(lessS, a, b);
}

export function lessUnsigned(a: Value, b: Value): Lanes {
  return lessBy(lessU, a, b);
}
