import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { writeAtomically } from '../frame/files.ts';

/** Changes whenever the shape of an entry does. */
const FORMAT = 1;
const MOST_ENTRIES = 200;

interface Entry<Result> {
  /** Each file that went into the result, with its stamp at the time. */
  readonly inputs: readonly (readonly [path: string, stamp: string])[];
  readonly result: Result;
}

export function cacheFolder(): string {
  const { WAVE64_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return (
    WAVE64_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'wave64')
  );
}

/** Changes whenever the file is written, replaced or removed. */
export function stampOf(path: string): string {
  const status = statSync(path, { throwIfNoEntry: false });
  return status ? [status.size, status.mtimeMs, status.ctimeMs].join() : 'absent';
}

function entriesFolder(): string {
  return join(cacheFolder(), 'compiled');
}

function entryPath(key: unknown): string {
  const hash = createHash('sha256').update(JSON.stringify([FORMAT, key]));
  return join(entriesFolder(), `${hash.digest('hex')}.json`);
}

export function readCached<Result>(key: unknown): Result | undefined {
  try {
    const { inputs, result }: Entry<Result> = JSON.parse(readFileSync(entryPath(key), 'utf8'));
    return inputs.every(([path, stamp]) => stampOf(path) === stamp) ? result : undefined;
  } catch {
    // Absent or damaged: either way, it is made again.
    return undefined;
  }
}

function removeOldest(): void {
  const paths = readdirSync(entriesFolder()).map((name) => join(entriesFolder(), name));
  if (paths.length <= MOST_ENTRIES) return;
  const dated = paths.map((path) => ({ path, time: statSync(path).mtimeMs }));
  for (const { path } of dated.sort((a, b) => b.time - a.time).slice(MOST_ENTRIES)) rmSync(path);
}

/** Keeps a result, unless one of its inputs has changed since `started`. */
export function writeCached(
  key: unknown,
  result: unknown,
  paths: readonly string[],
  started: number,
): void {
  try {
    if (paths.some((path) => Math.floor(statSync(path).ctimeMs) > started)) return;
    const inputs = paths.map((path) => [path, stampOf(path)]);
    writeAtomically(entryPath(key), JSON.stringify({ inputs, result }));
    removeOldest();
  } catch {
    // A cache that cannot be written costs only time.
  }
}
