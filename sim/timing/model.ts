import { InputError } from '../../isa/errors.ts';
import type { Dispatch } from '../execute/contract.ts';
import type { Sink } from '../execute/sink.ts';
import type { Device } from './device.ts';
import { Dispatcher } from './dispatcher.ts';
import type { LaunchTiming } from './launch-timing.ts';
import { EPOCH, epochOf, Machine } from './machine.ts';
import { measure } from './measure.ts';
import { needsOf, occupancy } from './occupancy.ts';
import type { TimingOptions } from './options.ts';

export interface TimedLaunch {
  /** Runs about that many more wave-instructions; true once it has ended. */
  advance(instructions: number): boolean;
  /** So far. Until the end, `waveCycles` counts only the waves that have ended. */
  readonly timing: LaunchTiming;
}

class Launch implements TimedLaunch {
  private final: LaunchTiming | undefined;
  private abandoned = false;
  /** The compute unit whose run the budget cut short, or -1 between epochs. */
  private paused = -1;

  constructor(
    private readonly machine: Machine,
    private readonly dispatcher: Dispatcher,
    private readonly overheadSeconds: number,
  ) {}

  get timing(): LaunchTiming {
    return this.final ?? measure(this.machine, this.dispatcher, this.overheadSeconds);
  }

  /** Keeps its figures as they are, since the machine is about to run another launch. */
  giveUpMachine(): void {
    this.abandoned = this.final === undefined;
    this.final = this.timing;
  }

  advance(instructions: number): boolean {
    if (this.abandoned) throw new Error('a later launch has taken over the device');
    if (this.final) return true;
    const { machine } = this;
    machine.pauseAt = machine.dispatch.executed + instructions;
    while (machine.liveGroups + machine.waitingGroups > 0) {
      if (!this.runEpoch()) return false;
    }
    this.final = this.timing;
    machine.sink?.launchEnd?.(machine.dispatch, this.final.cycles);
    return true;
  }

  /** Gives false if the budget ran out first; a later call goes on from there. */
  private runEpoch(): boolean {
    const { machine, paused } = this;
    const { used } = this.dispatcher;
    if (paused < 0) this.startEpoch();
    const { epochEnd, skipIdleCycles } = machine;
    for (let index = Math.max(0, paused); index < used.length; index++) {
      const cu = used[index];
      if (skipIdleCycles && cu.nextAt >= epochEnd) continue;
      if (index !== paused) cu.startEpoch(epochEnd - EPOCH);
      if (!cu.run()) {
        this.paused = index;
        return false;
      }
    }
    this.paused = -1;
    return true;
  }

  private startEpoch(): void {
    const { machine, dispatcher } = this;
    const start = machine.skipIdleCycles ? epochOf(this.nextEvent()) : machine.epochEnd;
    machine.l2.now = start;
    machine.epochEnd = start + EPOCH;
    dispatcher.runEpoch();
  }

  private nextEvent(): number {
    let cycle = this.dispatcher.nextAt();
    for (const cu of this.dispatcher.used) if (cu.nextAt < cycle) cycle = cu.nextAt;
    return cycle;
  }
}

/** One device's timing. Launches run one after another, and L2 keeps its lines between them. */
export class TimingModel {
  private readonly machine: Machine;
  private readonly dispatcher: Dispatcher;
  private readonly overheadSeconds: number;
  private latest: Launch | undefined;

  constructor(
    readonly device: Device,
    options: TimingOptions = {},
  ) {
    this.machine = new Machine(device, options);
    this.dispatcher = new Dispatcher(this.machine);
    this.overheadSeconds = options.noLaunchOverhead ? 0 : device.launchMicroseconds / 1e6;
  }

  /** Tells the sink of the launch's start and, in `advance`, of all the rest. */
  start(dispatch: Dispatch, sink?: Sink): TimedLaunch {
    const { problem } = occupancy(this.device, needsOf(dispatch));
    if (problem) throw new InputError(problem);
    this.latest?.giveUpMachine();
    this.machine.startLaunch(dispatch, sink);
    this.dispatcher.startLaunch();
    this.latest = new Launch(this.machine, this.dispatcher, this.overheadSeconds);
    sink?.launchStart?.(dispatch);
    return this.latest;
  }
}
