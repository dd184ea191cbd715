import fc from 'fast-check';
import { bitWidth } from '../../kernels/half/values.ts';

const hex = (text) => text.split(' ').map((digits) => BigInt(`0x${digits}`));
const withSigns = (sizes, width) => sizes.flatMap((size) => [size, size | (1n << (width - 1n))]);
const withNeighbours = (values) => values.flatMap((value) => [value - 1n, value, value + 1n]);

const HALVES = withSigns(hex('0 1 3 3ff 400 3800 3bff 3c00 3e00 4600 7bff 7c00 7c01 7fff'), 16n);

/** Around zero, 2^-25, 2^-24, 2^-14, 1, a tie, 65504, 65520, 65536, infinity and the last NaN. */
const FLOATS = withSigns(
  withNeighbours(
    hex(
      '1 33000000 33800000 38800000 3f800000 3f801000 477fe000 477ff000 47800000 7f800000 7ffffffe',
    ),
  ),
  32n,
);

const INTEGERS = withNeighbours([
  ...[0n, 2049n, 2051n, 65504n, 65520n],
  ...[15n, 16n, 24n, 31n, 32n, 33n, 63n].map((power) => 1n << power),
  (1n << 63n) - (1n << 31n),
]).flatMap((value) => [value, -value]);

function arbitrary(type) {
  if (type.endsWith('x2')) {
    const element = type.slice(0, 3);
    const both = fc.tuple(arbitrary(element), arbitrary(element));
    return both.map(([x, y]) => (y << BigInt(bitWidth(element))) | x);
  }
  const width = bitWidth(type);
  const any = fc.noBias(fc.bigInt(0n, (1n << BigInt(width)) - 1n));
  if (type === 'f16') return fc.oneof(fc.constantFrom(...HALVES), any);
  const inRange = type === 'f32' ? fc.bigInt(0x32000000n, 0x48000000n) : fc.bigInt(0n, 70000n);
  const negate = (size) => (type === 'f32' ? size | 0x80000000n : -size);
  const edges = fc.constantFrom(...(type === 'f32' ? FLOATS : INTEGERS));
  return fc
    .oneof(edges, any, fc.noBias(inRange), fc.noBias(inRange).map(negate))
    .map((value) => BigInt.asUintN(width, value));
}

const cache = new Map();

/** Seeded rows for a signature, rich in edge cases. */
export function operandRows({ inputs }) {
  const key = inputs.join();
  if (!cache.has(key)) {
    cache.set(key, fc.sample(fc.tuple(...inputs.map(arbitrary)), { seed: 16, numRuns: 4096 }));
  }
  return cache.get(key);
}
