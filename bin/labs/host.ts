import { checkLab } from '../../kernels/labs/check.ts';
import type { Host } from '../../kernels/labs/host.ts';
import type { LabResult } from '../../kernels/labs/result.ts';
import { compileAnswer } from './hip-answer.ts';
import type { FoundWork } from './read-work.ts';
import { SchedulerProcess } from './scheduler-process.ts';

/** A check that can compile HIP and run schedulers, each of which has that many seconds. */
export async function checkWork(
  { lab, student, files }: FoundWork,
  seconds: number,
  seed?: string,
): Promise<LabResult> {
  const apart = new SchedulerProcess(seconds);
  const host: Host = {
    compile: compileAnswer,
    schedule: (source, file, workloads) => apart.choices({ source, file, workloads }),
  };
  try {
    return await checkLab(lab, student, files, { seed, host });
  } finally {
    apart.stop();
  }
}
