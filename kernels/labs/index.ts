// The labs, for the command line and the workbench alike.
import type { Job } from '../../sim/job.ts';
import type { Device } from '../../sim/timing/device.ts';
import { casesOf, deviceOf, jobOf } from './cases.ts';
import { assembleFile } from './code.ts';
import type { Lab, Task } from './format.ts';
import type { Files } from './result.ts';
import { fileOf } from './work.ts';

export { checkLab, marksOf } from './check.ts';
export { findLab, LABS } from './course/index.ts';
export type { Lab, Task } from './format.ts';
export type { Files, Item, LabResult, PartResult, Readings } from './result.ts';
export { starterFiles } from './start.ts';
export {
  readSubmission,
  type Submission,
  studentName,
  submissionFileName,
  writeSubmission,
} from './submission.ts';
export { fileOf };

/** Whether it can be checked with no `Host`, as in a browser. */
export function isKernelLab({ tasks }: Lab): boolean {
  return tasks.every(({ kind }) => kind !== 'scheduler');
}

/** The run that a kernel task's budgets are for, to trace. Throws if it does not assemble. */
export function timedRunOf(lab: Lab, task: Task, files: Files): { job: Job; device: Device } {
  const [first] = casesOf(lab, task);
  const job = jobOf(first, assembleFile(lab, fileOf(task), files));
  return { job, device: deviceOf(lab, first) };
}
