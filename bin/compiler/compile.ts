import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { type Diagnostic, InputError } from '../../isa/errors.ts';
import { type LoadedProgram, loadProgram } from '../../isa/load.ts';
import type { Origin } from '../../isa/program.ts';
import { decodeText } from '../../isa/syntax/text.ts';
import type { Target } from '../../isa/targets.ts';
import { isFile, readBytes, withFile, writeAtomically } from '../frame/files.ts';
import { readCached, stampOf, writeCached } from './cache.ts';
import { HEADERS, writeHeaders } from './headers.ts';
import { parseMessages, unexplainedFailure } from './messages.ts';
import { findClang, installedCompilers, rocmFlags, runCompiler } from './toolchain.ts';

export interface CompileOptions {
  readonly target: Target;
  /** Such as `-DN=4`, `-Iinclude` and `-O3`. They come after ours, and so override them. */
  readonly flags?: readonly string[];
}

interface Compiled {
  readonly assembly: string;
  readonly warnings: readonly Diagnostic[];
}

const ENVIRONMENT = [
  'CPATH',
  'CPLUS_INCLUDE_PATH',
  'C_INCLUDE_PATH',
  'ROCM_PATH',
  'HIP_PATH',
  'HIP_DEVICE_LIB_PATH',
];
/** Assembly needs no linker, and keeps the names of the labels. */
const COMMON_FLAGS = [
  '-S',
  '-O2',
  '-gline-tables-only',
  '-fno-caret-diagnostics',
  '-fno-color-diagnostics',
  '-fno-crash-diagnostics',
  '-Wno-pragma-clang-attribute',
  '-Wno-unused-command-line-argument',
];

function languageFlags(path: string, text: string, target: Target): string[] {
  if (/\.cl$/i.test(path)) return ['-x', 'cl', '--target=amdgcn-amd-amdhsa', `-mcpu=${target}`];
  // nvcc includes its runtime's header unasked, so kernels often name none.
  const runtime = /hip_runtime\.h/.test(text) ? [] : ['-include', 'hip/hip_runtime.h'];
  return ['-x', 'hip', `--offload-arch=${target}`, '--cuda-device-only', ...runtime];
}

function textOf(path: string): string | undefined {
  try {
    return isFile(path) ? decodeText(readBytes(path)) : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The files that a Makefile rule depends on. */
function parseDependencies(rule: string): string[] {
  const words = rule.replace(/\\\r?\n/g, ' ').match(/(?:\\ |\S)+/g) ?? [];
  return words
    .slice(1)
    .map((word) => resolve(word.replace(/\\([ #])/g, '$1').replaceAll('$$', '$')));
}

/** clang reads only UTF-8, so a UTF-16 file is compiled from a copy that keeps its name. */
function readableInput(path: string, bytes: Uint8Array, folder: string): string[] {
  if (!bytes.includes(0)) return [/^[-@]/.test(path) ? `./${path}` : path];
  const copy = join(folder, 'source');
  writeAtomically(copy, `#line 1 ${JSON.stringify(path)}\n`, decodeText(bytes));
  return ['-iquote', dirname(resolve(path)), copy];
}

async function runClang(
  path: string,
  bytes: Uint8Array,
  flags: readonly string[],
): Promise<Compiled & { inputs: string[] }> {
  const clang = await findClang();
  const folder = withFile('write', tmpdir(), () => mkdtempSync(join(tmpdir(), 'wave64-')));
  try {
    const [assemblyFile, ruleFile] = ['device.s', 'device.d'].map((name) => join(folder, name));
    writeHeaders(folder);
    const { succeeded, output } = await runCompiler(clang, [
      ...rocmFlags(clang),
      ...flags,
      ...['-I', folder, '-o', assemblyFile],
      // The driver drops -MD from a compilation for the device alone.
      ...['-dependency-file', ruleFile, '-MT', 'device', '-sys-header-deps'].flatMap((flag) => [
        '-Xclang',
        flag,
      ]),
      ...readableInput(path, bytes, folder),
    ]);
    const { errors, warnings } = parseMessages(output, path, (file) =>
      file.startsWith(folder) ? undefined : textOf(file),
    );
    if (!succeeded || !isFile(assemblyFile)) {
      throw new InputError(errors.length > 0 ? errors : unexplainedFailure(output, clang, path));
    }
    const inputs = parseDependencies(textOf(ruleFile) ?? '').filter(
      (input) => !input.startsWith(folder),
    );
    return {
      assembly: readFileSync(assemblyFile, 'utf8'),
      warnings,
      inputs: [resolve(path), ...inputs],
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function shortPath(path: string): string {
  const near = relative('.', path);
  return near.startsWith('..') || isAbsolute(near) ? path : near;
}

/** The user has never seen the assembly, so instructions go by their source lines alone. */
function bySourceLine(
  program: LoadedProgram,
  path: string,
): Pick<LoadedProgram, 'origins' | 'sources'> {
  const names = new Map<string, string>();
  const origins = new Map<number, Origin>();
  for (const [address, { source }] of program.origins) {
    if (!source) continue;
    const file =
      names.get(source.file) ??
      (resolve(source.file) === resolve(path) ? path : shortPath(source.file));
    names.set(source.file, file);
    origins.set(address, { source: { file, line: source.line } });
  }
  const texts = [...names.values()].map((file) => [file, textOf(file)]);
  return {
    origins,
    sources: new Map(texts.filter((pair): pair is [string, string] => pair[1] !== undefined)),
  };
}

function load({ assembly, warnings }: Compiled, path: string, target: Target): LoadedProgram {
  try {
    const program = loadProgram(assembly, { name: path, target, compiled: true });
    return { ...program, ...bySourceLine(program, path), warnings };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The lines are those of the assembly, not of the user's file.
    const causes = new Map(error.diagnostics.map(({ message, hint }) => [message, hint]));
    throw new InputError(
      [...causes].map(([cause, hint]) => ({
        file: path,
        message: `in the compiled code: ${cause}`,
        hint,
      })),
    );
  }
}

export async function compile(
  path: string,
  { target, flags = [] }: CompileOptions,
): Promise<LoadedProgram> {
  const started = Date.now();
  const bytes = readBytes(path);
  const text = decodeText(bytes);
  const allFlags = [...languageFlags(path, text, target), ...COMMON_FLAGS, ...flags];
  const compilers = installedCompilers().map((compiler) => [compiler, stampOf(compiler)]);
  const settings = ENVIRONMENT.map((name) => process.env[name]);
  const key = [resolve('.'), path, text, allFlags, compilers, settings, HEADERS];
  const cached = readCached<Compiled>(key);
  if (cached) return load(cached, path, target);
  const { inputs, ...compiled } = await runClang(path, bytes, allFlags);
  writeCached(key, compiled, inputs, started);
  return load(compiled, path, target);
}
