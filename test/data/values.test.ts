import { describe, expect, test } from 'vitest';
import { bytesOf, formatValue, readerOf, toElement } from '../../sim/data/elements.ts';
import { checkExpectation } from '../../sim/data/expect.ts';
import { fillBytes } from '../../sim/data/fill.ts';
import { valuesOf } from '../support/data.ts';

const filled = (type, count, fill) =>
  valuesOf({ type, count, initialise: (bytes) => fillBytes(type, fill, bytes) });

describe('elements', () => {
  test.each([
    ['0x3c00', 'f16', 1],
    ['0xff', 'i8', -1],
    ['-0x10', 'i8', -16],
    ['-9223372036854775808', 'i64', -(2n ** 63n)],
    ['1e3', 'u64', 1000n],
    ['-inf', 'f32', -Infinity],
    ['256', 'u8', "256 is outside u8's range, 0 to 255"],
    ['18446744073709551616', 'u64', expect.stringMatching(/outside u64/)],
    ['1e19', 'u64', expect.stringMatching(/not exact/)],
    ['65520', 'f16', '65520 is too large for f16'],
    ['0x10000', 'f16', '0x10000 has more bits than f16'],
    ['', 'f32', '"" is not a number'],
  ])('%s as %s', (text, type, want) => {
    expect(toElement(text, type)).toEqual(want);
  });

  test('every half prints as text that reads back as the same bits', () => {
    const bits = Uint16Array.from({ length: 0x7c01 }, (_, index) => index);
    const read = readerOf('f16', new Uint8Array(bits.buffer));
    const values = Array.from(bits, (index) => toElement(formatValue(read(index), 'f16'), 'f16'));
    expect(Buffer.from(bytesOf('f16', values)).equals(Buffer.from(bits.buffer))).toBe(true);
    expect(formatValue(read(0x2e66), 'f16')).toBe('0.1');
    expect(formatValue(Math.fround(1.7), 'f32')).toBe('1.7');
  });
});

describe('fills', () => {
  test('constants and ramps', () => {
    expect(filled('f16', 5, { kind: 'constant', value: 1.5 })).toEqual(Array(5).fill(1.5));
    expect(filled('f32', 3, { kind: 'ramp', start: 1, step: -0.5 })).toEqual([1, 0.5, 0]);
    expect(filled('u8', 3, { kind: 'ramp', start: 254, step: 1n })).toEqual([254, 255, 0]);
    const start = 2n ** 60n;
    expect(filled('u64', 2, { kind: 'ramp', start, step: 1n })).toEqual([start, start + 1n]);
  });

  test('random values follow the seed, and cover their range evenly', () => {
    const dice = (seed) => filled('i32', 6000, { kind: 'random', min: 1, max: 6, seed });
    expect(dice(1)).toEqual(dice(1));
    expect(dice(1)).not.toEqual(dice(2));
    for (const face of [1, 2, 3, 4, 5, 6]) {
      expect(Math.abs(dice(1).filter((each) => each === face).length - 1000)).toBeLessThan(100);
    }
    const wide = filled('i64', 200, { kind: 'random', min: -1n, max: 1n, seed: 3 });
    expect(new Set(wide)).toEqual(new Set([-1n, 0n, 1n]));
    const floats = filled('f64', 4000, { kind: 'random', min: -3, max: 1, seed: 4 });
    expect(floats.every((each) => each >= -3 && each <= 1)).toBe(true);
    expect(floats.reduce((a, b) => a + b) / 4000).toBeCloseTo(-1, 1);
  });
});

describe('expectations', () => {
  const check = (type, got, want, options = {}) =>
    checkExpectation(
      { name: 'y', type, bytes: bytesOf(type, got) },
      { bytes: () => bytesOf(options.type ?? type, want), ...options },
    );

  test('with no tolerance the bits must match, but any NaN is any other', () => {
    expect(check('f32', [0], [-0]).mismatches).toEqual([{ index: 0, got: '0', want: '-0' }]);
    const nans = { name: 'y', type: 'f16', bytes: bytesOf('u16', [0x7e00]) };
    expect(checkExpectation(nans, { bytes: () => bytesOf('u16', [0xfd01]) }).passed).toBe(true);
    expect(check('u64', [2n ** 63n], [2n ** 63n + 1n]).passed).toBe(false);
  });

  test('a tolerance is atol plus rtol times what is wanted', () => {
    const options = { rtol: 0.125, atol: 1 };
    expect(check('f32', [10, 6], [8, 8], options)).toMatchObject({ passed: true, largestError: 2 });
    expect(check('f32', [10.5], [8], options).passed).toBe(false);
    expect(check('f32', [1, Number.NaN, Infinity], [Infinity, 1, Infinity], options).wrong).toBe(2);
  });

  test('the reference may have another type', () => {
    expect(check('f16', [0.1], [0.1], { type: 'f64' }).passed).toBe(false);
    expect(check('f16', [0.1], [0.1], { type: 'f64', rtol: 1e-3 }).passed).toBe(true);
    expect(check('i32', [5], [5n], { type: 'i64' }).passed).toBe(true);
  });

  test('the first mismatches are named, across pieces, and all are counted', () => {
    const pieces = () => [bytesOf('u8', [0, 0]), bytesOf('u8', Array(8).fill(7))];
    const result = check('u8', Array(10).fill(0), [], { pieces });
    expect(result).toMatchObject({ wrong: 8, count: 10 });
    expect(result.mismatches.map(({ index }) => index)).toEqual([2, 3, 4, 5, 6]);
  });
});
