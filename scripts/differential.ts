// Compares the simulator with the host on random kernels. See docs/architecture.md.
//   node scripts/run.mjs scripts/differential.ts [--first SEED] [--count N] [--keep DIR]
//                                                [--plain] [--timed]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Batch, BUILDS, type Build, CompilerCrash } from './differential/build.ts';
import { compare } from './differential/compare.ts';
import { randomKernel } from './differential/kernel.ts';

const KERNELS_A_BATCH = 50;

const { values: flags } = parseArgs({
  options: {
    first: { type: 'string', default: '1' },
    count: { type: 'string', default: '2500' },
    keep: { type: 'string' },
    plain: { type: 'boolean' },
    timed: { type: 'boolean' },
  },
});
const [first, count] = [flags.first, flags.count].map(Number);
if (![first, count].every((value) => Number.isInteger(value) && value > 0)) {
  console.error('--first and --count take whole numbers from 1 up');
  process.exit(2);
}

const folder = flags.keep ?? mkdtempSync(join(tmpdir(), 'wave64-differential-'));
const options = { functional: !flags.timed, backEnd: flags.plain ? 'plain' : 'simd' } as const;
const failed = new Set<string>();
let runs = 0;

function run(batch: Batch, build: Build): void {
  const { kernels } = batch;
  const label = `${build.target} ${build.level}`;
  try {
    for (const { kernel, problem } of compare(batch, build, options)) {
      console.log(`${kernel} ${label}: ${problem}`);
      failed.add(kernel);
    }
    runs += kernels.length;
  } catch (error) {
    if (!(error instanceof CompilerCrash)) throw error;
    if (kernels.length === 1) {
      console.log(`${kernels[0].name} ${label}: left out, because clang crashes on it`);
      return;
    }
    const half = kernels.length >> 1;
    run(new Batch(kernels.slice(0, half), folder), build);
    run(new Batch(kernels.slice(half), folder), build);
  }
}

for (let done = 0; done < count; done += KERNELS_A_BATCH) {
  const length = Math.min(KERNELS_A_BATCH, count - done);
  const kernels = Array.from({ length }, (_, index) => randomKernel(first + done + index));
  const batch = new Batch(kernels, folder);
  for (const build of BUILDS) run(batch, build);
  console.error(`${done + length} of ${count}`);
}

console.log(`${runs} runs of ${count} kernels: ${failed.size} kernels differ from the host`);
if (failed.size > 0) {
  console.log(`The sources and code objects are in ${folder}`);
  process.exitCode = 1;
} else if (!flags.keep) {
  rmSync(folder, { recursive: true });
}
