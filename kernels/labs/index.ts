// The labs, for the command line and the workbench alike.
import type { Lab } from './format.ts';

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
export { fileOf } from './work.ts';

/** Whether it can be checked with no `Host`, as in a browser. */
export function isKernelLab({ tasks }: Lab): boolean {
  return tasks.every(({ kind }) => kind !== 'scheduler');
}
