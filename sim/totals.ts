import type { Dispatch, Step } from './execute/contract.ts';
import type { Launch } from './gpu.ts';
import { type LaunchTiming, sumTimings } from './timing/launch-timing.ts';

export interface StepTotals {
  readonly step: Step;
  count: number;
  liveLanes: number;
}

/** Launches of one kernel, summed: the repeats of a launch, or all of a program's calls. */
export class LaunchTotals {
  /** The first, which stands for them all. */
  readonly dispatch: Dispatch;
  launches = 0;
  waves = 0;
  waveInstructions = 0;
  /** Absent in a functional run. */
  timing: LaunchTiming | undefined;
  private readonly byIndex: StepTotals[] = [];

  constructor(first: Launch) {
    this.dispatch = first.dispatch;
    this.add(first);
  }

  /** Takes a launch that has ended or faulted, before the next one starts. */
  add({ dispatch, timing }: Launch): void {
    this.launches++;
    this.waves += dispatch.groupCount * dispatch.wavesPerGroup;
    this.waveInstructions += dispatch.executed;
    if (timing) this.timing = sumTimings(this.timing ? [this.timing, timing] : [timing]);
    for (const step of dispatch.steps) {
      if (step.count === 0) continue;
      this.byIndex[step.index] ??= { step, count: 0, liveLanes: 0 };
      this.byIndex[step.index].count += step.count;
      this.byIndex[step.index].liveLanes += step.liveLanes;
    }
  }

  /** The instructions that ran. */
  get steps(): readonly StepTotals[] {
    return this.byIndex.filter(Boolean);
  }
}
