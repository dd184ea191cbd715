// A job's run with the sinks that its report needs: what `run`, `trace` and the library all do.
import { InputError } from '../isa/errors.ts';
import type { Job } from '../sim/job.ts';
import { JobRun, type RunBuffer, type RunOptions, wavesOf } from '../sim/run.ts';
import type { TimingOptions } from '../sim/timing/options.ts';
import type { Recorders } from './launch-report.ts';
import { Profile } from './profile.ts';
import { buildReport, type Report, type Settings } from './report.ts';
import { MOST_STEPS, WaveLog, type WaveLogOptions } from './wave-log.ts';
import { type WhatIf, whatIfOptions } from './what-ifs.ts';

export interface FollowOptions extends Omit<WaveLogOptions, 'preset'> {
  /** The entry of the job's launches, from 0. The default is every entry that has the wave. */
  readonly launch?: number;
}

export interface SimulationOptions extends RunOptions {
  readonly whatIf?: readonly WhatIf[];
  /** Lists what each instruction cost. */
  readonly profile?: boolean;
  /** Records one wave. */
  readonly follow?: FollowOptions;
}

export interface Outcome {
  readonly report: Report;
  readonly buffers: readonly RunBuffer[];
}

export function checkFollow(
  { launches }: Job,
  { wave, launch, from = 0, to = Infinity, steps = 0 }: FollowOptions,
): void {
  if (launch !== undefined && !launches[launch]) {
    throw new InputError(
      `there is no launch ${launch}: they count from 0 to ${launches.length - 1}`,
    );
  }
  const chosen = launch === undefined ? launches : [launches[launch]];
  const waves = chosen.reduce((most, each) => Math.max(most, wavesOf(each)), 0);
  if (!(Number.isInteger(wave) && wave >= 0 && wave < waves)) {
    throw new InputError(`there is no wave ${wave}: they count from 0 to ${waves - 1}`);
  }
  if (from > to)
    throw new InputError(`the window ends at cycle ${to}, before it starts at ${from}`);
  if (steps > MOST_STEPS) throw new InputError(`at most ${MOST_STEPS} steps can be kept`);
}

function recordersFor(job: Job, { profile, follow }: SimulationOptions): Recorders[] {
  return job.launches.map(({ registers = {} }, entry) => {
    const follows = follow && (follow.launch ?? entry) === entry;
    return {
      profile: profile ? new Profile() : undefined,
      waveLog: follows ? new WaveLog({ ...follow, preset: Object.keys(registers) }) : undefined,
    };
  });
}

export class Simulation {
  /** Advance it until it ends, then call `outcome`. */
  readonly run: JobRun;
  private readonly recorders: readonly Recorders[];
  private readonly settings: Settings;

  constructor(job: Job, options: SimulationOptions = {}) {
    const { functional = false, whatIf = [], follow, sinks } = options;
    const timing: TimingOptions = { ...options.timing, ...whatIfOptions(whatIf, job.program) };
    const { scheduler = 'oldest' } = timing;
    this.settings = {
      functional,
      scheduler: typeof scheduler === 'string' ? scheduler : 'custom',
      whatIf,
    };
    this.recorders = recordersFor(job, options);
    this.run = new JobRun(job, {
      ...options,
      timing,
      sinks: (entry) => {
        const { profile, waveLog } = this.recorders[entry];
        return [profile ?? [], waveLog ?? [], sinks?.(entry) ?? []].flat();
      },
    });
    if (follow) checkFollow(job, follow);
  }

  outcome(): Outcome {
    const { settings, recorders } = this;
    const result = this.run.result();
    const report = buildReport({ ...result, name: result.job.name, settings, recorders });
    return { report, buffers: result.buffers };
  }
}
