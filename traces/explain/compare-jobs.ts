// A whole comparison on the caller's own thread, one run after another.
import type { Job } from '../../sim/job.ts';
import type { Comparison } from '../comparison.ts';
import type { Report } from '../report.ts';
import type { SimulationOptions } from '../simulation.ts';
import { drive, type Task } from '../task.ts';
import { explain } from './explain.ts';
import { startRerun } from './reruns.ts';
import { startTrial } from './trial.ts';

export interface Entrant {
  readonly job: Job;
  readonly options?: SimulationOptions;
}

export interface CompareOptions {
  /** Stops the comparison, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Hears how far it has got, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
  /** Hears the first runs' reports, before the reruns. Only those runs are heard by `sinks`. */
  readonly onReports?: (reports: readonly Report[]) => void;
}

/** How many reruns there will be is known only after the first runs, which count for this much. */
const FIRST_RUNS = 0.4;

/** The first is the baseline. */
export async function compareJobs(
  entrants: readonly Entrant[],
  { signal, onProgress, onReports }: CompareOptions = {},
): Promise<Comparison> {
  let queue: Promise<unknown> = Promise.resolve();
  let [asked, ended, shown] = [0, 0, 0];

  async function pause(share: number): Promise<void> {
    const [first, all] = [entrants.length, ended + share];
    const reruns = all > first ? (all - first) / (asked - first) : 0;
    shown = Math.max(shown, FIRST_RUNS * Math.min(1, all / first) + (1 - FIRST_RUNS) * reruns);
    onProgress?.(shown);
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
  }

  function enqueue<Result>(start: () => Task<Result>): Promise<Result> {
    asked++;
    const result = queue.then(async () => {
      await pause(0);
      const value = await drive(start(), ({ share }) => pause(share));
      ended++;
      return value;
    });
    queue = result;
    return result;
  }

  const trials = await Promise.all(
    entrants.map(({ job, options = {} }) => enqueue(() => startTrial(job, options))),
  );
  onReports?.(trials.map(({ report }) => report));
  const comparison = await explain(trials, (variant, change) => {
    const { job, options = {} } = entrants[variant];
    return enqueue(() => startRerun(job, options, change, trials[variant].report.waveInstructions));
  });
  onProgress?.(1);
  return comparison;
}
