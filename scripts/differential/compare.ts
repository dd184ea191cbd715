// Runs a batch on the simulator, and finds where it departs from the host.
import { InputError } from '../../isa/errors.ts';
import { loadProgram } from '../../isa/load.ts';
import { KernelFault } from '../../sim/execute/fault.ts';
import { Gpu, type GpuOptions } from '../../sim/gpu.ts';
import { defaultDevice } from '../../sim/timing/devices.ts';
import type { Batch, Build } from './build.ts';
import type { RandomKernel } from './kernel.ts';
import { inputBytes, THREADS } from './values.ts';

const ROW_BYTES = 8 * THREADS;
/** Far more than any kernel needs, so that a wrong branch ends soon. */
const MAX_INSTRUCTIONS = 5_000_000;

export interface Mismatch {
  readonly kernel: string;
  readonly problem: string;
}

function hex(bytes: Uint8Array): string {
  return Buffer.from(bytes).reverse().toString('hex');
}

function firstDifference(
  kernel: RandomKernel,
  got: Uint8Array,
  want: Uint8Array,
): string | undefined {
  const at = got.findIndex((byte, index) => byte !== want[index]);
  if (at < 0) return undefined;
  const row = Math.floor(at / ROW_BYTES);
  const size = kernel.rows[row];
  const start = at - (at % size);
  const [ours, theirs] = [got, want].map((bytes) => hex(bytes.subarray(start, start + size)));
  return `RESULT ${row}, thread ${(start % ROW_BYTES) / size}: got ${ours}, the host has ${theirs}`;
}

export function compare(
  batch: Batch,
  build: Build,
  options: GpuOptions,
  wanted = batch.hostOutput(),
): Mismatch[] {
  const gpu = new Gpu(defaultDevice(build.target), {
    maxInstructions: MAX_INSTRUCTIONS,
    ...options,
  });
  const module = gpu.load(loadProgram(batch.codeObject(build), { name: batch.source }));
  const contents = inputBytes();
  const inputs = gpu.allocate('in', contents.length);
  gpu.bytes(inputs).set(contents);

  const run = (kernel: RandomKernel, want: Uint8Array): string | undefined => {
    const output = gpu.allocate('out', want.length);
    try {
      const launch = gpu.start(module, {
        kernel: kernel.name,
        grid: [1, 1, 1],
        block: [THREADS, 1, 1],
        args: [inputs, output].map(({ address }) => ({ kind: 'pointer', address })),
      });
      while (!launch.advance(MAX_INSTRUCTIONS));
      return firstDifference(kernel, gpu.bytes(output), want);
    } catch (error) {
      if (error instanceof KernelFault || error instanceof InputError) return error.message;
      throw error;
    } finally {
      gpu.free(output);
    }
  };

  let end = 0;
  return batch.kernels.flatMap((kernel) => {
    const start = end;
    end += kernel.rows.length * ROW_BYTES;
    const problem = run(kernel, wanted.subarray(start, end));
    return problem === undefined ? [] : [{ kernel: kernel.name, problem }];
  });
}
