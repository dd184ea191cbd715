// The oracles' arithmetic is itself checked, against the host's doubles and floats.
import { expect, it } from 'vitest';
import {
  DOWN,
  decode,
  encode,
  product,
  quotient,
  squareRoot,
  sum,
  TOWARD_ZERO,
  UP,
} from './exact.ts';
import { randomFloat, seeded } from './random.ts';

it.each([
  ['sum', sum, (a, b) => a + b],
  ['product', product, (a, b) => a * b],
  ['quotient', quotient, (a, b) => a / b],
  ['squareRoot', squareRoot, Math.sqrt],
])('%s rounds as the host does', (name, exact, host) => {
  const random = seeded(name);
  for (const [type, round] of [
    ['f64', Number],
    ['f32', Math.fround],
  ]) {
    const pairs = Array.from({ length: 2000 }, () =>
      [0, 1].map(() => decode(type, randomFloat(random, type))),
    );
    const isRight = ([a, b]) =>
      Object.is(decode(type, encode(type, exact(a, b))), round(host(a, b)));
    expect(pairs.filter((pair) => !isRight(pair))).toEqual([]);
  }
});

it.each([
  [2049, [0x6801n, 0x6800n, 0x6800n]],
  [-2049, [0xe800n, 0xe801n, 0xe800n]],
  [1e-10, [0x0001n, 0x0000n, 0x0000n]],
  [-1e10, [0xfbffn, 0xfc00n, 0xfbffn]],
])('rounds %d up, down and toward zero', (value, halves) => {
  expect([UP, DOWN, TOWARD_ZERO].map((rounding) => encode('f16', value, rounding))).toEqual(halves);
});
