// The files that a command's flags name, which are all opened before its run.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../isa/errors.ts';
import { isFile, OutputFile } from '../frame/files.ts';

function identityOf(path: string): string {
  return isFile(path) ? realpathSync(path) : resolve(path);
}

function checkPaths(given: readonly [string, string][], inputs: readonly string[]): void {
  const taken = new Map(inputs.filter(isFile).map((path) => [identityOf(path), 'an input']));
  for (const [flag, path] of given) {
    if (path === '' || path === '-') throw new InputError(`--${flag} needs the name of a file`);
    const other = taken.get(identityOf(path));
    if (other) throw new InputError(`--${flag} names the same file as ${other}: ${path}`);
    taken.set(identityOf(path), `--${flag}`);
  }
}

/** Opens all of them or none. None may be another's file, or one of `inputs`. */
export function openOutputs<Flag extends string>(
  names: readonly Flag[],
  flags: { readonly [Name in NoInfer<Flag>]?: string },
  inputs: readonly string[],
): Map<Flag, OutputFile> {
  const given = names.flatMap((flag): [Flag, string][] =>
    flags[flag] === undefined ? [] : [[flag, flags[flag]]],
  );
  checkPaths(given, inputs);
  const files = new Map<Flag, OutputFile>();
  try {
    for (const [flag, path] of given) files.set(flag, new OutputFile(path));
  } catch (error) {
    for (const file of files.values()) file.discard();
    throw error;
  }
  return files;
}
