// Compiles a batch of kernels for the host and for the GPU.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TARGETS, type Target } from '../../isa/targets.ts';
import { type RandomKernel, sourceFile } from './kernel.ts';
import { inputBytes } from './values.ts';

export interface Build {
  readonly target: Target;
  readonly level: '-O0' | '-O2';
}

export const BUILDS: readonly Build[] = TARGETS.flatMap((target) => [
  { target, level: '-O0' },
  { target, level: '-O2' },
]);

const BOTH = [
  '-std=c++17',
  '-ffp-contract=off',
  '-fno-strict-aliasing',
  '-w',
  '-fno-crash-diagnostics',
];
const DEVICE = [
  '-x',
  'hip',
  '-nogpuinc',
  '-nogpulib',
  '--cuda-device-only',
  '--no-gpu-bundle-output',
  // gfx803 flushes them by default, and the host does not.
  '-fno-gpu-flush-denormals-to-zero',
];
// The sanitiser shows that the kernels are free of undefined behaviour.
const HOST = ['-x', 'c++', '-fexcess-precision=16', '-fsanitize=undefined', '-fsanitize-trap=all'];
const LARGEST_OUTPUT = 2 ** 28;

/** Random code now and then finds a bug in clang itself. */
export class CompilerCrash extends Error {}

/** Files are named by their source, so that a later run in the same folder compiles nothing. */
export class Batch {
  readonly source: string;
  private readonly stem: string;
  private output: Uint8Array | undefined;

  constructor(
    readonly kernels: readonly RandomKernel[],
    folder: string,
  ) {
    const text = sourceFile(kernels);
    const digest = createHash('sha256').update(text).digest('hex').slice(0, 8);
    this.stem = join(folder, `${kernels[0].name}-${digest}`);
    this.source = `${this.stem}.hip`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(this.source, text);
  }

  /** Every kernel's output, one after another. */
  hostOutput(): Uint8Array {
    const program = this.compile('host', [...HOST, '-lm']);
    this.output ??= execFileSync(program, { input: inputBytes(), maxBuffer: LARGEST_OUTPUT });
    return this.output;
  }

  codeObject({ target, level }: Build): Uint8Array {
    const flags = [...DEVICE, `--offload-arch=${target}`, level];
    // With later versions, gfx803 functions that use flat pointers read an address near zero.
    if (target === 'gfx803' && level === '-O0') flags.push('-mcode-object-version=4');
    return readFileSync(this.compile(`${target}${level}.hsaco`, flags));
  }

  private compile(suffix: string, flags: readonly string[]): string {
    const path = `${this.stem}.${suffix}`;
    if (!existsSync(path)) {
      const partial = `${path}.${process.pid}`;
      const command = [...BOTH, ...flags, this.source, '-o', partial];
      const { error, status, stderr } = spawnSync('clang-19', command, { encoding: 'utf8' });
      if (error) throw error;
      if (stderr.includes('PLEASE submit a bug report')) throw new CompilerCrash(stderr);
      if (status !== 0) throw new Error(stderr);
      renameSync(partial, path);
    }
    return path;
  }
}
