// What `--scheduler` names: a built-in policy, or a module of the user's own.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { didYouMean, InputError } from '../../isa/errors.ts';
import { SCHEDULER_NAMES, type Scheduler, type SchedulerName } from '../../sim/timing/options.ts';
import { isFile, readBytes } from '../frame/files.ts';

export const EXPORT_HINT = 'write: export default function (ready, turn) { return ready[0]; }';

/** Runs the file, with the user's rights, and gives its default export. */
export async function loadScheduler(path: string): Promise<Scheduler> {
  // Gives the usual message for a file that cannot be read.
  readBytes(path);
  let exported: unknown;
  try {
    exported = (await import(pathToFileURL(resolve(path)).href)).default;
  } catch (error) {
    const hint = path.endsWith('.mjs') ? undefined : 'an ES module is best named .mjs';
    throw new InputError({ file: path, message: `cannot load the scheduler: ${error}`, hint });
  }
  if (typeof exported === 'function') return exported as Scheduler;
  const message = "a scheduler's default export must be a function";
  throw new InputError({ file: path, message, hint: EXPORT_HINT });
}

export async function findScheduler(given: string): Promise<SchedulerName | Scheduler> {
  const name = SCHEDULER_NAMES.find((each) => each === given.toLowerCase());
  if (name) return name;
  if (/[./\\]/.test(given) || isFile(given)) return await loadScheduler(given);
  throw new InputError({
    message: `--scheduler takes one of ${SCHEDULER_NAMES.join(', ')} or a file, not ${given}`,
    hint: didYouMean(given, SCHEDULER_NAMES),
  });
}
