// Buffers, arguments and launches for the samples. Contents are functions of the index, so that
// nothing is computed until a run needs it and no copy is kept.
import { numberToHalf } from '../../isa/lanes/floats.ts';
import type { Expectation, JobArgument, JobBuffer, JobLaunch } from '../../sim/job.ts';

export type Elements = (index: number) => number;
export type DataType = 'f16' | 'f32' | 'u32';

export const BLOCK = 256;
/** Kernels address their buffers by 32-bit offsets; this keeps each buffer within 256 MiB. */
export const MAX_WORDS = 2 ** 26;

const BYTES = { f16: 2, f32: 4, u32: 4 };

/** Seeded 32-bit words, from MurmurHash3's finaliser. Each `stream` gives different ones. */
export function randomWords(seed: number, stream = 0): Elements {
  const mix = (word: number): number => {
    const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  };
  const start = mix(mix(seed) + stream + 1);
  return (index) => mix(start + Math.imul(index, 0x9e3779b9));
}

/** Odd multiples of 1/2048 between -1 and 1: never zero, and exact in half as well as float. */
export function randomFractions(seed: number, stream = 0): Elements {
  const words = randomWords(seed, stream);
  return (index) => (2 * (words(index) >>> 21) - 2047) / 2048;
}

/** `compute` of each element, worked out once for each distinct value. */
export function mapDistinct(elements: Elements, compute: (value: number) => number): Elements {
  const known = new Map<number, number>();
  return (index) => {
    const value = elements(index);
    let result = known.get(value);
    if (result === undefined) {
      result = compute(value);
      known.set(value, result);
    }
    return result;
  };
}

function write(bytes: Uint8Array, type: DataType, count: number, elements: Elements): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  for (let index = 0; index < count; index++) {
    const value = elements(index);
    if (type === 'f16') view.setUint16(2 * index, numberToHalf(value), true);
    else if (type === 'f32') view.setFloat32(4 * index, value, true);
    else view.setUint32(4 * index, value, true);
  }
}

export function input(type: DataType, count: number, elements: Elements): JobBuffer {
  return { type, count, initialise: (bytes) => write(bytes, type, count, elements) };
}

export function expected(type: DataType, count: number, elements: Elements): Expectation {
  return {
    bytes(): Uint8Array {
      const bytes = new Uint8Array(count * BYTES[type]);
      write(bytes, type, count, elements);
      return bytes;
    },
  };
}

export function pointers(...names: string[]): JobArgument[] {
  return names.map((name) => ({ kind: 'buffer', name }));
}

export function u32(value: number): JobArgument {
  return { kind: 'scalar', type: 'u32', value };
}

/** Enough blocks for that many threads. */
export function launch(threads: number, args: JobArgument[], block = BLOCK): JobLaunch {
  return { grid: [Math.ceil(threads / block), 1, 1], block: [block, 1, 1], args };
}

/** A launch of at most `maxBlocks`, for a kernel that takes buffers, n and the grid's stride. */
export function stridedLaunch(count: number, maxBlocks: number, buffers: JobArgument[]): JobLaunch {
  const stride = Math.min(Math.ceil(count / BLOCK), maxBlocks) * BLOCK;
  return launch(stride, [...buffers, u32(count), u32(stride)]);
}
