// Buffers, arguments and launches for the samples. Contents are functions of the index, so that
// nothing is computed until a run needs it and no copy is kept.
import { sizeOf, writerOf } from '../../sim/data/elements.ts';
import type { ElementType, Expectation, JobArgument, JobBuffer, JobLaunch } from '../../sim/job.ts';

export type Elements = (index: number) => number;

export const BLOCK = 256;
/** Kernels address their buffers by 32-bit offsets; this keeps each buffer within 256 MiB. */
export const MAX_WORDS = 2 ** 26;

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

function write(bytes: Uint8Array, type: ElementType, count: number, elements: Elements): void {
  const set = writerOf(type, bytes);
  for (let index = 0; index < count; index++) set(index, elements(index));
}

export function input(type: ElementType, count: number, elements: Elements): JobBuffer {
  return { type, count, initialise: (bytes) => write(bytes, type, count, elements) };
}

export function expected(type: ElementType, count: number, elements: Elements): Expectation {
  return {
    bytes(): Uint8Array {
      const bytes = new Uint8Array(count * sizeOf(type));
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
