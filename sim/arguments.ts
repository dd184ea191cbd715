// Lays a launch's arguments out as its kernel expects them.
import { type Diagnostic, InputError } from '../isa/errors.ts';
import type { Kernel, KernelArgument } from '../isa/program.ts';
import { bytesOf, isFloat } from './data/elements.ts';
import { alignUp } from './execute/memory.ts';
import type { JobArgument } from './job.ts';

export type Argument =
  | Exclude<JobArgument, { kind: 'buffer' }>
  | { readonly kind: 'pointer'; readonly address: bigint; readonly name?: string };

export interface ArgumentLayout {
  /** What goes where in the argument segment. */
  readonly given: readonly { readonly offset: number; readonly bytes: Uint8Array }[];
  /** Those that the launch fills in. */
  readonly hidden: readonly KernelArgument[];
  readonly size: number;
  /** The kernel's own LDS, and that of its `__local` arguments. */
  readonly ldsBytes: number;
}

const isHidden = ({ kind }: KernelArgument): boolean => kind.startsWith('hidden_');
const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function describeWanted({ kind, size, typeName, name }: KernelArgument): string {
  const known = { global_buffer: 'a buffer', dynamic_shared_pointer: 'a size of LDS' }[kind];
  const what =
    known ?? (kind === 'by_value' ? `a value of ${plural(size, 'byte')}` : `an OpenCL ${kind}`);
  const declaration = [typeName, name].filter(Boolean).join(' ');
  return declaration ? `${what} (${declaration})` : what;
}

function describeGiven(argument: Argument): string {
  if (argument.kind === 'pointer')
    return argument.name ? `the buffer ${argument.name}` : 'a pointer';
  if (argument.kind === 'scalar') return `the ${argument.type} ${argument.value}`;
  return argument.kind === 'lds' ? 'a size of LDS' : plural(argument.bytes.length, 'byte');
}

/** An `lds` argument's bytes are its place in LDS. */
function encode(argument: Argument, ldsOffset: number): Uint8Array {
  if (argument.kind === 'pointer') return bytesOf('u64', [argument.address]);
  if (argument.kind === 'scalar') return bytesOf(argument.type, [argument.value]);
  return argument.kind === 'lds' ? bytesOf('u32', [ldsOffset]) : argument.bytes;
}

/** Only OpenCL's metadata names types; HIP's gives sizes alone. */
function contradictsType(argument: Argument, typeName = ''): boolean {
  if (argument.kind !== 'scalar') return false;
  const otherKind = isFloat(argument.type) ? /^u?(char|short|int|long)$/ : /^(half|float|double)$/;
  return otherKind.test(typeName);
}

function fits(argument: Argument, size: number, wanted: KernelArgument): boolean {
  if (wanted.kind === 'dynamic_shared_pointer') return argument.kind === 'lds';
  if (argument.kind === 'lds' || size !== wanted.size) return false;
  if (wanted.kind === 'global_buffer') return argument.kind !== 'scalar' || !isFloat(argument.type);
  return wanted.kind === 'by_value' && !contradictsType(argument, wanted.typeName);
}

/** Without metadata, a structure is taken to be aligned as its widest possible member. */
function naturalAlignment(size: number): number {
  return Math.min(size & -size, 8) || 1;
}

const LDS_ALIGNMENT = 16;

export function layOutArguments(kernel: Kernel, args: readonly Argument[]): ArgumentLayout {
  const wanted = kernel.args?.filter((argument) => !isHidden(argument));
  if (wanted && wanted.length !== args.length) {
    throw new InputError({
      message: `${kernel.plainName} takes ${plural(wanted.length, 'argument')}, but the launch gives ${args.length}`,
      hint: wanted.length > 0 ? `it wants ${wanted.map(describeWanted).join(', ')}` : undefined,
    });
  }
  const problems: Diagnostic[] = [];
  let { ldsBytes } = kernel;
  let end = 0;
  const given = args.map((argument, i) => {
    const spec = wanted?.[i];
    if (argument.kind === 'lds') ldsBytes = alignUp(ldsBytes, spec?.pointeeAlign ?? LDS_ALIGNMENT);
    const bytes = encode(argument, ldsBytes);
    if (argument.kind === 'lds') ldsBytes += argument.bytes;
    if (spec && !fits(argument, bytes.length, spec)) {
      problems.push({
        message: `argument ${i + 1} of ${kernel.plainName} must be ${describeWanted(spec)}, not ${describeGiven(argument)}`,
      });
    }
    const offset = spec?.offset ?? alignUp(end, naturalAlignment(bytes.length));
    end = Math.max(end, offset + bytes.length);
    return { offset, bytes };
  });
  if (!wanted && !kernel.bare && kernel.kernargBytes > 0 && end > kernel.kernargBytes) {
    problems.push({
      message: `${kernel.plainName} takes ${plural(kernel.kernargBytes, 'byte')} of arguments, but the launch gives ${end}`,
    });
  }
  if (problems.length > 0) throw new InputError(problems);
  const trailing = kernel.trailingArgs?.map((spec) => ({
    ...spec,
    offset: alignUp(end, 8) + spec.offset,
  }));
  const hidden = kernel.args?.filter(isHidden) ?? trailing ?? [];
  const size = Math.max(
    end,
    kernel.kernargBytes,
    ...hidden.map(({ offset, size }) => offset + size),
  );
  return { given, hidden, size, ldsBytes };
}
