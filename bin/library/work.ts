// What the library takes to run, and how it becomes a job.
import { didYouMean, InputError } from '../../isa/errors.ts';
import { loadProgram } from '../../isa/load.ts';
import type { Target } from '../../isa/targets.ts';
import { builtinInclude } from '../../kernels/half/includes.ts';
import { elementTypeOf, typedArray } from '../../sim/data/elements.ts';
import { type DataFile, fileInMemory } from '../../sim/data/file.ts';
import { npyHeader } from '../../sim/data/npy.ts';
import type { ElementType, Job } from '../../sim/job.ts';
import { numericDefines } from '../../sim/launch/defines.ts';
import { isObject } from '../../sim/launch/problems.ts';
import { readDescription } from '../../sim/launch/read.ts';
import type { RunBuffer } from '../../sim/run.ts';

export type BufferArray =
  | Float32Array
  | Float64Array
  | Int8Array
  | Uint8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array;

type Scalar = number | bigint | string;
type Sizes = number | readonly number[];

interface Source {
  readonly type?: ElementType;
  /** With type `f16`, a `Uint16Array` holds bits. Any other array is converted to `type`. */
  readonly values?: BufferArray | readonly Scalar[];
}

interface BufferDescription
  extends Source,
    Partial<Record<'fill' | 'start' | 'step' | 'min' | 'max', Scalar>> {
  readonly count?: number;
  readonly shape?: readonly number[];
  readonly seed?: number;
}

type Argument =
  | string
  | Partial<Record<ElementType, Scalar | readonly Scalar[]>>
  | { readonly lds: number }
  | { readonly bytes: string }
  | { readonly buffer: string; readonly offset?: number };

interface SampleWork {
  readonly sample: string;
  readonly size?: number;
  readonly seed?: number;
  readonly defines?: Readonly<Record<string, number>>;
}

/** A launch file's fields, with the code and the data themselves in place of files' names. */
interface CodeWork {
  /** Assembly or a listing, or the bytes of a code object or an offload bundle. */
  readonly code: string | Uint8Array;
  /** For messages and the report. */
  readonly name?: string;
  readonly defines?: Readonly<Record<string, number>>;
  readonly buffers?: Readonly<Record<string, BufferArray | BufferDescription>>;
  readonly launches: readonly {
    readonly kernel?: string;
    readonly grid: Sizes;
    readonly block: Sizes;
    readonly lds?: number;
    readonly repeat?: number;
    readonly args?: readonly Argument[];
    readonly registers?: Readonly<Record<string, number | string>>;
  }[];
  readonly expect?: Readonly<
    Record<string, BufferArray | (Source & { readonly rtol?: number; readonly atol?: number })>
  >;
}

/** A sample's name, a sample with its size, or code with its launches. */
export type Work = string | SampleWork | CodeWork;

const DEEPEST_DESCRIPTION = 8;

async function sampleJob(work: SampleWork, target: Target | undefined): Promise<Job> {
  const { findSample, SAMPLES } = await import('../../kernels/samples/index.ts');
  const { sample: name, size, seed, defines, ...others } = work;
  const sample = findSample(name);
  if (!sample) {
    const hint = didYouMean(
      String(name),
      SAMPLES.map((each) => each.name),
    );
    throw new InputError({ message: `there is no sample named ${name}`, hint });
  }
  const [other] = Object.keys(others);
  if (other) throw new InputError(`a sample takes size, seed and defines, not ${other}`);
  return sample.job({ size, seed, defines, target });
}

/** An array as the .npy file that it would be saved as, with no copy made. */
function fileOf(name: string, array: ArrayBufferView, type: ElementType): DataFile {
  const data = fileInMemory(name, new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  const header = fileInMemory(name, npyHeader(type, [(array as BufferArray).length]));
  return {
    name,
    size: header.size + data.size,
    read: (into, offset) =>
      offset < header.size ? header.read(into, offset) : data.read(into, offset - header.size),
  };
}

/** Launch files write 64-bit integers as strings. */
function withoutBigints(value: unknown, depth = 0): unknown {
  if (typeof value === 'bigint') return String(value);
  if (Number.isNaN(value)) return 'nan';
  if (depth > DEEPEST_DESCRIPTION || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((each) => withoutBigints(each, depth + 1));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  return Object.fromEntries(entries.map(([key, each]) => [key, withoutBigints(each, depth + 1)]));
}

async function codeJob(work: CodeWork, target: Target | undefined): Promise<Job> {
  const { code, name = 'code', ...rest } = work;
  if (typeof code !== 'string' && !(code instanceof Uint8Array)) {
    throw new InputError('"code" must be a string or a Uint8Array');
  }
  const description = withoutBigints(rest) as Record<string, unknown>;
  const files = new Map<string, DataFile>();
  for (const part of ['buffers', 'expect'] as const) {
    const sources = description[part];
    if (!isObject(sources)) continue;
    const entries = Object.entries(sources).map(([key, given]) => {
      const { values, ...fields } = ArrayBuffer.isView(given) ? { values: given } : Object(given);
      const own = elementTypeOf(values);
      if (!own) return [key, given];
      const buffer = part === 'buffers' ? fields : Object(work.buffers?.[key]);
      const isBits = own === 'u16' && (fields.type ?? buffer.type) === 'f16';
      const file = `${part}.${key}.values`;
      files.set(file, fileOf(file, values, isBits ? 'f16' : own));
      return [key, { ...fields, file, ...(part === 'buffers' && { convert: true }) }];
    });
    description[part] = Object.fromEntries(entries);
  }
  const open = (path: string): DataFile => {
    const file = files.get(path);
    if (file) return file;
    throw new InputError({
      message: `the library reads no files, such as ${path}`,
      hint: 'give "values"',
    });
  };
  const plan = await readDescription({ value: description, locate: () => ({}) }, open);
  const defines = numericDefines(plan.defines);
  return {
    ...plan,
    name,
    program: loadProgram(code, { name, target, defines, include: builtinInclude }),
  };
}

export async function jobFrom(work: Work, target: Target | undefined): Promise<Job> {
  if (typeof work === 'string') return await sampleJob({ sample: work }, target);
  if (!isObject(work)) throw new InputError("give a sample's name, or code with its launches");
  return await ('sample' in work ? sampleJob(work as SampleWork, target) : codeJob(work, target));
}

export function copyOut({ type, bytes }: RunBuffer): BufferArray {
  return typedArray(type, bytes().slice());
}
