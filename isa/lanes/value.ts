import { LANES } from '../targets.ts';

/** One word for each lane of a wave. */
export type Column = Int32Array;

/** An operation that every back end must know, or leave to the plain one. */
export interface Primitive {
  /** What the SIMD back end knows it by. */
  readonly name: string;
  /** How many words it gives in each lane. */
  readonly outputs: number;
  /** The reference: plain TypeScript over whole columns. */
  readonly plain: (args: readonly Column[], results: readonly Column[], mode: number) => void;
}

/**
 * A value in each of 64 lanes, as an expression for a back end to evaluate. It is one 32-bit
 * word unless made by `words`. A truth value is a word of all ones or all zeros.
 */
export type Lanes =
  | { readonly kind: 'constant'; readonly value: number }
  /** An operand, numbered by whoever builds the expression. */
  | { readonly kind: 'input'; readonly index: number }
  | { readonly kind: 'laneIndex' }
  | { readonly kind: 'call'; readonly primitive: Primitive; readonly args: readonly Lanes[] }
  /** A later word of a call that gives several. */
  | { readonly kind: 'output'; readonly call: Lanes; readonly index: number }
  | { readonly kind: 'words'; readonly words: readonly Lanes[] }
  | {
      readonly kind: 'shortcut';
      readonly full: Lanes;
      readonly quick: Lanes;
      readonly usual: Lanes;
    }
  | { readonly kind: 'byMode'; readonly expand: (mode: number) => Lanes };

/** A number stands for that constant in every lane. */
export type Value = Lanes | number;

export const laneIndex: Lanes = { kind: 'laneIndex' };

export function lanes(value: Value): Lanes {
  return typeof value === 'number' ? { kind: 'constant', value: value | 0 } : value;
}

/** A value of several words, lowest first. */
export function words(...parts: Value[]): Lanes {
  return parts.length === 1 ? lanes(parts[0]) : { kind: 'words', words: parts.map(lanes) };
}

export function wordsOf(value: Value): readonly Lanes[] {
  const node = lanes(value);
  return node.kind === 'words' ? node.words : [node];
}

/** A value of `count` words that depends on the MODE register, which is known before it runs. */
export function byMode(count: number, expand: (mode: number) => Lanes): Lanes {
  const expanded = new Map<number, Lanes>();
  const wordAt = (mode: number, index: number): Lanes => {
    const value = expanded.get(mode) ?? expand(mode);
    expanded.set(mode, value);
    return wordsOf(value)[index];
  };
  const parts = Array.from(
    { length: count },
    (_, index): Lanes => ({ kind: 'byMode', expand: (mode) => wordAt(mode, index) }),
  );
  return words(...parts);
}

/**
 * `full`, which has no SIMD form, with a promise that it equals `quick` wherever `usual` is true.
 * The SIMD back end then runs the instruction whenever all its live lanes are usual.
 */
export function shortcut(full: Lanes, quick: Value, usual: Lanes): Lanes {
  const quickWords = wordsOf(quick);
  return words(
    ...wordsOf(full).map(
      (word, i): Lanes => ({ kind: 'shortcut', full: word, quick: quickWords[i], usual }),
    ),
  );
}

export function call(primitive: Primitive, args: readonly Value[]): Lanes {
  const first: Lanes = { kind: 'call', primitive, args: args.flatMap(wordsOf) };
  const parts = Array.from(
    { length: primitive.outputs },
    (_, index): Lanes => (index === 0 ? first : { kind: 'output', call: first, index }),
  );
  return words(...parts);
}

/** A primitive from what it does to the signed words of one lane. */
export function wordwise(
  name: string,
  lane: (a: number, b: number, c: number) => number,
): (...args: Value[]) => Lanes {
  const plain: Primitive['plain'] = ([a, b = a, c = a], [result]) => {
    for (let i = 0; i < LANES; i++) result[i] = lane(a[i], b[i], c[i]);
  };
  const primitive = { name, outputs: 1, plain };
  return (...args) => call(primitive, args);
}
