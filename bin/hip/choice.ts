// Which launches go to captures and timelines.
import { InputError } from '../../isa/errors.ts';
import { findKernel } from '../../isa/load.ts';
import type { Kernel } from '../../isa/program.ts';
import type { KernelCall } from './launcher.ts';

function parseRanges(text: string): [first: number, last: number][] {
  if (text === 'all') return [[0, Infinity]];
  return text.split(',').map((part) => {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    if (Number(first) <= Number(last)) return [Number(first), Number(last)];
    throw new InputError(`--launch takes numbers from 0, as in 3 or 0,10-12, or all; not ${text}`);
  });
}

function isNamed({ owner, kernel }: KernelCall, name: string): boolean {
  try {
    return findKernel({ ...owner.program, kernels: [kernel] }, name) === kernel;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Chooses, of each kernel or of the one named, the launches that have those numbers. */
export class LaunchChoice {
  chosen = 0;
  private readonly ranges: readonly (readonly [number, number])[];
  private readonly kernels = new Map<Kernel, { readonly wanted: boolean; launches: number }>();

  constructor(
    private readonly name: string | undefined,
    launches = '0',
  ) {
    this.ranges = parseRanges(launches);
  }

  /** Must be told of every launch. Gives its number among its kernel's, if it is chosen. */
  next(call: KernelCall): number | undefined {
    const { name, kernels, ranges } = this;
    const seen = kernels.get(call.kernel) ?? {
      wanted: name === undefined || isNamed(call, name),
      launches: 0,
    };
    kernels.set(call.kernel, seen);
    const number = seen.launches++;
    if (!seen.wanted || !ranges.some(([first, last]) => number >= first && number <= last))
      return undefined;
    this.chosen++;
    return number;
  }
}
