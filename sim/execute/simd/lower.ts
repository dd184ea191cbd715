// Each primitive's SIMD form. One that has none keeps its instruction on the plain back end.
import type { Lanes } from '../../../isa/lanes/value.ts';
import { FP16_OVERFLOW } from '../../../isa/mode.ts';
import type { Expression } from '../vector/expression.ts';
import { lowerFloat } from './floats.ts';
import { eachLane, input, op, select, shift, shuffle, type Vector, vector } from './vector.ts';
import { i32, type SimdName } from './wasm.ts';

type Lowering = (...args: Vector[]) => Vector;

const SAME_NAME: readonly SimdName[] = [
  'add',
  'sub',
  'mul',
  'and',
  'or',
  'xor',
  'not',
  'minS',
  'maxS',
  'minU',
  'maxU',
  'equal',
  'lessS',
  'lessU',
];

function productHigh(sign: 'S' | 'U'): Lowering {
  return (a, b) =>
    shuffle(op(`productLow${sign}`, a, b), op(`productHigh${sign}`, a, b), [1, 3, 5, 7]);
}

const INTEGER_LOWERINGS: Record<string, Lowering> = {
  ...Object.fromEntries(SAME_NAME.map((name) => [name, (...args: Vector[]) => op(name, ...args)])),
  shl: (a, b) => shift('shl', a, b),
  shr: (a, b) => shift('shr', a, b),
  sar: (a, b) => shift('sar', a, b),
  select,
  mulHighS: productHigh('S'),
  mulHighU: productHigh('U'),
  popcount: (a) => op('addHalfPairs', op('addBytePairs', op('bytePopcount', a))),
  leadingZeros: (a) => eachLane('clz', i32.clz, a),
};

/** WebAssembly rounds only to nearest, and overflows only to infinity. */
const UNUSUAL_ROUNDING = 0xf | FP16_OVERFLOW;

/** Gives a function from the expression's nodes to their vectors, or to nothing. */
export function lowerer({ inputs, mode }: Expression): (node: Lanes) => Vector | undefined {
  const done = new Map<Lanes, Vector | undefined>();

  function translate(node: Lanes): Vector | undefined {
    if (node.kind === 'constant') return vector(node.value);
    if (node.kind === 'input') return input(inputs[node.index], node.index);
    if (node.kind === 'laneIndex') return input('laneIndex', 0);
    if (node.kind === 'byMode') return lower(node.expand(mode));
    if (node.kind !== 'call') return undefined;
    const args = node.args.map(lower);
    if (!args.every((arg) => arg !== undefined)) return undefined;
    const { name } = node.primitive;
    if (name in INTEGER_LOWERINGS) return INTEGER_LOWERINGS[name](...args);
    return mode & UNUSUAL_ROUNDING ? undefined : lowerFloat(name, args, mode);
  }

  function lower(node: Lanes): Vector | undefined {
    if (!done.has(node)) done.set(node, translate(node));
    return done.get(node);
  }

  return lower;
}
