// The process that a student's scheduler runs in. It answers one request.
import { InputError } from '../../isa/errors.ts';
import { recordChoices } from '../../kernels/labs/choices.ts';
import { type Sandboxed, sandboxedScheduler } from '../labs/sandbox.ts';
import type { SchedulerReply, SchedulerRequest } from '../labs/scheduler-process.ts';

async function answer({ source, file, workloads }: SchedulerRequest): Promise<SchedulerReply> {
  let sandboxed: Sandboxed | undefined;
  try {
    sandboxed = await sandboxedScheduler(source, file);
    const { scheduler } = sandboxed;
    return { choices: workloads.map((workload) => recordChoices(workload, scheduler)) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { problems: (sandboxed?.failed ?? error).diagnostics };
  }
}

process.on('message', async (request: SchedulerRequest) => process.send?.(await answer(request)));
