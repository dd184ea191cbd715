import { InputError } from '../errors.ts';
import { checkProgramSize } from './link.ts';
import { alignUp } from './model.ts';
import type { LoadedProgram } from './to-program.ts';

const PAGE_BYTES = 4096;

/** The code objects of one host program's source files, side by side in one image. */
export function mergePrograms(programs: readonly LoadedProgram[]): LoadedProgram {
  const [first] = programs;
  if (programs.length === 1) return first;
  const other = programs.find(({ target }) => target !== first.target);
  if (other) {
    const message = `this holds code for both ${first.target} and ${other.target}, from different files`;
    throw new InputError({ file: first.name, message });
  }
  let size = 0;
  const bases = programs.map((program) => {
    const base = alignUp(size, PAGE_BYTES);
    size = base + program.size;
    return base;
  });
  const imageBytes = bases[bases.length - 1] + programs[programs.length - 1].image.length;
  checkProgramSize(first.name, imageBytes, size);
  const image = new Uint8Array(imageBytes);
  for (const [index, program] of programs.entries()) image.set(program.image, bases[index]);
  const gather = <Item>(items: (program: LoadedProgram, base: number) => Item[]): Item[] =>
    programs.flatMap((program, index) => items(program, bases[index]));
  const kernels = gather((each, base) =>
    each.kernels.map((kernel) => ({ ...kernel, entry: base + kernel.entry })),
  );
  return {
    ...first,
    image,
    size,
    code: gather(({ code }, base) =>
      code.map(({ start, end }) => ({ start: base + start, end: base + end })),
    ),
    relocations: gather(({ relocations }, base) =>
      relocations.map(({ address, kind, value }) => ({
        address: base + address,
        kind,
        value: base + value,
      })),
    ),
    symbols: gather(({ symbols }, base) =>
      symbols.map((symbol) => ({ ...symbol, address: base + symbol.address })),
    ),
    // A template is instantiated in each file that launches it.
    kernels: [...new Map(kernels.map((kernel) => [kernel.name, kernel])).values()],
    origins: new Map(
      gather(({ origins }, base) =>
        [...origins].map(([address, origin]) => [base + address, origin] as const),
      ),
    ),
  };
}
