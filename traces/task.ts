// A run that gives plain data, and a way to drive one without blocking its thread.
import type { JobRun } from '../sim/run.ts';

export interface Progress {
  /** From 0 to 1. */
  readonly share: number;
  readonly waveInstructions: number;
}

export interface Task<Result> {
  /** Runs about that many more wave-instructions; true once it has ended. */
  advance(instructions: number): boolean;
  progress(): Progress;
  result(): Result;
}

/** The run should have been made with `trackProgress`. */
export function taskOf<Result>(run: JobRun, result: () => Result): Task<Result> {
  return {
    advance: (instructions) => run.advance(instructions),
    progress: () => ({ share: run.progress, waveInstructions: run.waveInstructions }),
    result,
  };
}

const INSTRUCTIONS_AT_ONCE = 20_000;
const PAUSE_EVERY_MS = 30;

/** Awaits `pause` every so often, which stops the task by throwing. */
export async function drive<Result>(
  task: Task<Result>,
  pause: (progress: Progress) => Promise<void>,
): Promise<Result> {
  let paused = Date.now();
  while (!task.advance(INSTRUCTIONS_AT_ONCE)) {
    if (Date.now() - paused < PAUSE_EVERY_MS) continue;
    await pause(task.progress());
    paused = Date.now();
  }
  return task.result();
}
