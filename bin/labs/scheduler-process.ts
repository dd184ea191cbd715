// Runs a student's scheduler in a process of its own, which may read nothing but wave64's code.
import { fork } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Diagnostic, InputError } from '../../isa/errors.ts';
import type { Workload } from '../../kernels/labs/choices.ts';
import { workerPath } from './worker-path.ts';

const HEAP_MIB = 256;

export interface SchedulerRequest {
  readonly source: string;
  readonly file: string;
  readonly workloads: readonly Workload[];
}

export type SchedulerReply =
  { readonly choices: number[][] } | { readonly problems: readonly Diagnostic[] };

function nodeFlags(script: string): string[] {
  const stable = process.allowedNodeEnvironmentFlags.has('--permission');
  return [
    stable ? '--permission' : '--experimental-permission',
    `--allow-fs-read=${join(dirname(script), '*')}`,
    '--experimental-vm-modules',
    `--max-old-space-size=${HEAP_MIB}`,
  ];
}

export function scheduleApart(request: SchedulerRequest, seconds: number): Promise<number[][]> {
  const script = realpathSync(workerPath('lab-scheduler'));
  const child = fork(script, {
    execArgv: nodeFlags(script),
    env: {},
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
  });
  const stop = (): void => void child.kill('SIGKILL');
  process.on('exit', stop);
  let timer: NodeJS.Timeout;
  return new Promise<number[][]>((resolve, reject) => {
    const refuse = (message: string, hint?: string): void =>
      reject(new InputError({ file: request.file, message, hint }));
    timer = setTimeout(() => {
      refuse(
        `the scheduler was stopped at the time limit of ${seconds} s`,
        'look for a loop that never ends',
      );
    }, 1000 * seconds);
    child.on('error', reject);
    child.on('close', () => {
      refuse(
        "the scheduler's process ended with no answer",
        `it may use ${HEAP_MIB} MiB of memory`,
      );
    });
    child.on('message', (reply: SchedulerReply) => {
      if ('choices' in reply) resolve(reply.choices);
      else reject(new InputError(reply.problems));
    });
    child.send(request);
  }).finally(() => {
    clearTimeout(timer);
    process.off('exit', stop);
    stop();
  });
}
