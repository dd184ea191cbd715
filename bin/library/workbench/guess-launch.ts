// A first launch file for code that came without one.
import type { Kernel, KernelArgument, Program } from '../../../isa/program.ts';

const BLOCKS = 4;
const THREADS = 256;
/** Room for a 16-byte access by each thread. */
const ELEMENTS_A_THREAD = 4;
const LDS_BYTES = 4096;
const BARE_ARGUMENTS: readonly KernelArgument[] = [0, 8].map((offset) => ({
  kind: 'global_buffer',
  offset,
  size: 8,
}));

function blockOf({ requiredBlock, maxBlockSize = THREADS }: Kernel): readonly number[] {
  return requiredBlock ?? [Math.min(THREADS, maxBlockSize)];
}

/** Compilers say only how large a scalar is, and most integers are counts of elements. */
function scalarFor({ size, typeName }: KernelArgument, threads: number): string {
  if (typeName === 'float') return '{"f32": 1}';
  if (typeName === 'double') return '{"f64": 1}';
  if (size === 4 || size === 8) return `{"i${8 * size}": ${threads}}`;
  return `{"bytes": "${'00'.repeat(size)}"}`;
}

export function guessLaunchFile({ kernels }: Program): string {
  const [kernel] = kernels;
  const block = kernel ? blockOf(kernel) : [THREADS];
  const threads = BLOCKS * block.reduce((product, each) => product * each);
  const buffers: string[] = [];
  const given = (kernel?.args ?? BARE_ARGUMENTS).filter(({ kind }) => !kind.startsWith('hidden'));
  const args = given.map((argument, at) => {
    if (argument.kind === 'dynamic_shared_pointer') return `{"lds": ${LDS_BYTES}}`;
    if (argument.kind === 'by_value') return scalarFor(argument, threads);
    const name = JSON.stringify(argument.name ?? `arg${at}`);
    const count = ELEMENTS_A_THREAD * threads;
    buffers.push(`    ${name}: {"type": "f32", "count": ${count}, "fill": "ramp"}`);
    return name;
  });
  return [
    '// A guess: check the types and sizes.',
    ...(args.some((each) => each.startsWith('{"i'))
      ? ['// A float argument is written {"f32": 1.5}.']
      : []),
    '{',
    '  "buffers": {',
    buffers.join(',\n'),
    '  },',
    '  "launches": [{',
    ...(kernels.length > 1 ? [`    "kernel": ${JSON.stringify(kernel.name)},`] : []),
    `    "grid": ${BLOCKS}, "block": ${block.length > 1 ? `[${block.join(', ')}]` : block[0]},`,
    `    "args": [${args.join(', ')}]`,
    '  }]',
    '}',
    '',
  ].join('\n');
}
