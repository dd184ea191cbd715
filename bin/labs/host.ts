import type { Host } from '../../kernels/labs/host.ts';
import { compileAnswer } from './hip-answer.ts';
import { scheduleApart } from './scheduler-process.ts';

/** `seconds` is the time limit of each scheduler. */
export function nodeHost(seconds: number): Host {
  return {
    compile: compileAnswer,
    schedule: (source, file, workloads) => scheduleApart({ source, file, workloads }, seconds),
  };
}
