// The fixtures were written by NumPy 2.4, most of them from arange(24).reshape(2, 3, 4).
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { converted, fileInMemory, piecesOf, rawData } from '../../sim/data/file.ts';
import { npyHeader, readNpy } from '../../sim/data/npy.ts';
import { mutationsOf, refusal, survives, valuesOf } from '../support/data.ts';

const bytesOf = (name) => readFileSync(`test/fixtures/npy/${name}`);
const read = (name, bytes = bytesOf(name)) => readNpy(fileInMemory(name, bytes));
const RAMP = Array.from({ length: 24 }, (_, index) => index);
const RAMPS = [
  ['plain-u1.npy', 'u8'],
  ['fortran-f4.npy', 'f32'],
  ['big-endian-f2.npy', 'f16'],
  ['fortran-big-endian-i8.npy', 'i64'],
  ['version2-u2.npy', 'u16'],
  ['version3-u2.npy', 'u16'],
];

describe('.npy files', () => {
  test.each(RAMPS)('%s reads in C order', (name, type) => {
    const data = read(name);
    expect(data).toMatchObject({ type, count: 24, shape: [2, 3, 4] });
    expect(valuesOf(data).map(Number)).toEqual(RAMP);
  });

  test('a scalar, booleans and an empty array', () => {
    expect(valuesOf(read('scalar-f8.npy'))).toEqual([2.5]);
    expect(valuesOf(read('bool.npy'))).toEqual([1, 0, 1]);
    expect(read('empty-f4.npy')).toMatchObject({ count: 0, shape: [0, 3] });
  });

  test.each([
    ['complex.npy', /complex numbers/],
    ['structured.npy', /structured array/],
    ['archive.npz', /\.npz archive/],
  ])('%s is refused by name', async (name, cause) => {
    expect((await refusal(() => read(name)))[0].message).toMatch(cause);
  });

  test('a short file and a vast shape are refused before anything is allocated', async () => {
    const [short] = await refusal(() => read('a', bytesOf('plain-u1.npy').subarray(0, -1)));
    expect(short.message).toBe('u8 of shape (2, 3, 4) takes 24 bytes, but 23 follow the header');
    const [vast] = await refusal(() => read('a', npyHeader('f64', [2 ** 40, 2 ** 40])));
    expect(vast.hint).toMatch(/cut short/);
  });

  test('the headers that we write are those that NumPy writes', () => {
    const starts = (name, header) =>
      expect([...bytesOf(name).subarray(0, header.length)]).toEqual([...header]);
    starts('plain-u1.npy', npyHeader('u8', [2, 3, 4]));
    starts('scalar-f8.npy', npyHeader('f64', []));
    starts('../corpus/hgemm/a.npy', npyHeader('f16', [4096]));
  });

  test('a large file is read straight into its buffer, or in small pieces', () => {
    const lengths = [];
    const file = { name: 'big', size: 2 ** 22, read: (into) => lengths.push(into) };
    const buffer = new Uint8Array(file.size);
    rawData(file, 'u32').initialise(buffer);
    expect(lengths.pop()).toBe(buffer);
    const pieces = Array.from(piecesOf(rawData(file, 'u32')), (piece) => piece.length);
    expect(Math.max(...pieces)).toBeLessThanOrEqual(2 ** 20);
    expect(pieces.reduce((a, b) => a + b)).toBe(file.size);
  });

  test('conversion keeps values, and names one that does not fit', async () => {
    expect(valuesOf(converted(read('fortran-big-endian-i8.npy'), 'f16', 'a'))).toEqual(RAMP);
    const [{ message }] = await refusal(() =>
      valuesOf(converted(read('scalar-f8.npy'), 'i32', 'a')),
    );
    expect(message).toBe('element 0: 2.5 is not a whole number, as i32 needs');
  });

  test('no mutation crashes the reader', async () => {
    const files = RAMPS.map(([name]) => bytesOf(name));
    const tokens = ['9999999999', '-1', '(', ',', 'True', "'", '>', 'f16', '0'];
    const reader = (bytes) => valuesOf(read('a.npy', bytes));
    const outcomes = await survives(mutationsOf(files, tokens), reader, 1500);
    expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(20);
  });
});
