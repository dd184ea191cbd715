// A kernel as the workbench edits it, and how it becomes a job.
import { type Diagnostic, InputError } from '../../../isa/errors.ts';
import { listing } from '../../../isa/listing.ts';
import { type LoadedProgram, loadProgram } from '../../../isa/load.ts';
import type { Target } from '../../../isa/targets.ts';
import { builtinInclude } from '../../../kernels/half/includes.ts';
import { findSample, type Sample } from '../../../kernels/samples/index.ts';
import { type DataFile, fileInMemory } from '../../../sim/data/file.ts';
import type { Job } from '../../../sim/job.ts';
import { numericDefines } from '../../../sim/launch/defines.ts';
import { readLaunchFile } from '../../../sim/launch/read.ts';
import { fromBase64 } from '../../../traces/export/page.ts';
import { guessLaunchFile } from './guess-launch.ts';

export const LAUNCH_FILE = 'launch.json';

export interface Draft {
  readonly name: string;
  /** Assembly. With neither this nor `object`, the code is the sample's own. */
  readonly code?: string;
  /** A code object, in base64. */
  readonly object?: string;
  /** The sample whose inputs and expected results it has. */
  readonly sample?: { readonly name: string; readonly size?: number };
  /** Or the text of a launch file, and in base64 the data files that it names. */
  readonly launch?: string;
  readonly files?: readonly { readonly name: string; readonly bytes: string }[];
}

export function sampleOf(name: string): Sample {
  const sample = findSample(name);
  if (!sample) throw new InputError(`there is no sample named ${name}`);
  return sample;
}

function programOf(draft: Draft, target?: Target, defines?: Record<string, number>): LoadedProgram {
  const content = draft.object === undefined ? codeOf(draft, target) : fromBase64(draft.object);
  return loadProgram(content, { name: draft.name, target, defines, include: builtinInclude });
}

/** What the editor shows: for a code object, its disassembly. */
export function codeOf(draft: Draft, target: Target | undefined): string {
  if (draft.object !== undefined) return listing(programOf(draft, target)).join('\n');
  if (draft.code !== undefined || !draft.sample) return draft.code ?? '';
  return sampleOf(draft.sample.name).source({ size: draft.sample.size, target });
}

export function guessLaunch(draft: Draft, target: Target | undefined): string {
  return guessLaunchFile(programOf(draft, target));
}

/** So that the expected results follow a change to a line such as `.set DEPTH, 8`. */
function constantsIn(code: string, { constants }: Sample): Record<string, number> {
  const found = [...code.matchAll(/^\s*\.set\s+(\w+)\s*,\s*(\d+)\s*(?:;|$)/gm)];
  const own = found.filter(([, name]) => Object.hasOwn(constants, name));
  return Object.fromEntries(own.map(([, name, value]) => [name, Number(value)]));
}

function openDropped({ files = [] }: Draft, path: string): DataFile {
  const name = path.split(/[/\\]/).at(-1);
  const file = files.find((each) => each.name === name);
  if (file) return fileInMemory(path, fromBase64(file.bytes));
  throw new InputError({ message: `there is no file ${path}`, hint: 'drop it on the page' });
}

export async function jobOf(draft: Draft, target: Target | undefined): Promise<Job> {
  const { name, sample, code = '', launch = '' } = draft;
  if (sample) {
    const recipe = sampleOf(sample.name);
    const program = programOf(draft, target);
    const job = recipe.job({ size: sample.size, defines: constantsIn(code, recipe) });
    return { ...job, name, program };
  }
  const plan = await readLaunchFile(launch, LAUNCH_FILE, (path) => openDropped(draft, path));
  return { ...plan, name, program: programOf(draft, target, numericDefines(plan.defines)) };
}

export interface Problem extends Diagnostic {
  readonly severity: 'error' | 'warning';
}

/** What is wrong with the code and the launch file, as far as shows without running them. */
export async function problemsOf(draft: Draft, target: Target | undefined): Promise<Problem[]> {
  const problems: Problem[] = [];
  const note = (severity: Problem['severity'], found: readonly Diagnostic[]): void => {
    problems.push(...found.map((problem) => ({ ...problem, severity })));
  };
  const attempt = async <T>(action: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      note('error', error.diagnostics);
    }
  };
  const defines = await attempt(async () => {
    if (draft.launch === undefined) return undefined;
    const plan = await readLaunchFile(draft.launch, LAUNCH_FILE, (at) => openDropped(draft, at));
    return numericDefines(plan.defines);
  });
  await attempt(() => note('warning', programOf(draft, target, defines).warnings));
  return problems;
}
