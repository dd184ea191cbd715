// The timing model's side of a wave, a workgroup and a SIMD.
import type { Wave, Workgroup } from '../../execute/contract.ts';
import { type Device, TURN } from '../device.ts';
import { CATEGORIES, type Facts, MOST_LGKM, MOST_VM, SHUT_PORT } from '../facts.ts';
import type { Turn } from '../options.ts';
import { WaitCounter } from './wait-counter.ts';

/** One wave slot of a SIMD, and the wave in it. */
export class ResidentWave {
  /** The turn from which only its port can hold it back. All earlier cycles are accounted for. */
  readyAt = 0;
  port = SHUT_PORT;
  /** Turns lost to other waves since then. */
  passedOver = 0;
  /** Of its next instruction. */
  facts!: Facts;
  wave!: Wave;
  lastIssuedAt = -1;
  /** When the scalar ALU has seen what its vector instructions wrote. */
  scalarsAt = 0;
  /** The line of code that it is running from. */
  line = -1;
  startedAt = 0;
  group!: ResidentGroup;
  readonly vm = new WaitCounter(MOST_VM);
  readonly lgkm = new WaitCounter(MOST_LGKM);

  constructor(
    readonly simd: Simd,
    readonly slot: number,
  ) {}

  start(wave: Wave, group: ResidentGroup, cycle: number): void {
    this.wave = wave;
    this.group = group;
    this.startedAt = cycle;
    this.readyAt = cycle;
    this.passedOver = 0;
    this.lastIssuedAt = -1;
    this.scalarsAt = 0;
    this.line = -1;
    this.vm.reset();
    this.lgkm.reset();
  }
}

export class ResidentGroup {
  live: number;
  /** The first `arrived` of these are at the barrier. */
  readonly atBarrier: ResidentWave[] = [];
  arrived = 0;
  /** The latest cycle at which a wave has reached the barrier or ended. */
  lastArrival = 0;

  constructor(readonly workgroup: Workgroup) {
    this.live = workgroup.waves.length;
  }
}

/** The instructions that a SIMD has handed to a memory unit, by when each will have been served. */
export class IssueQueue {
  private readonly servedAt: Float64Array;
  private oldest = 0;

  constructor(depth: number) {
    this.servedAt = new Float64Array(depth);
  }

  reset(): void {
    this.servedAt.fill(0);
  }

  /** Gives the cycle from which there is room for another. */
  push(servedAt: number): number {
    this.servedAt[this.oldest] = servedAt;
    this.oldest = this.oldest + 1 === this.servedAt.length ? 0 : this.oldest + 1;
    return this.servedAt[this.oldest];
  }
}

export class Simd {
  /** Oldest first. */
  readonly waves: ResidentWave[] = [];
  /** The next turn at which something may issue. */
  nextAt = Number.POSITIVE_INFINITY;
  // By port: when it can take an instruction, when it last took one, and its cycles at work.
  readonly openAt = new Float64Array(SHUT_PORT + 1);
  readonly issuedAt = new Float64Array(SHUT_PORT + 1);
  readonly busy = new Float64Array(SHUT_PORT + 1);
  /** Whether the scheduler must be asked, because the oldest wave may not be its choice. */
  contested = false;
  /** In a turn that had to stop for the epoch to catch up: how far it got, and who is to issue. */
  resumeFrom = 0;
  deferred: ResidentWave | undefined;
  readonly lastChosen: Turn['last'][] = CATEGORIES.map(() => undefined);
  readonly memoryQueue: IssueQueue;
  readonly ldsQueue: IssueQueue;
  private readonly slots: ResidentWave[] = [];
  /** A bit for each slot in use. */
  private taken = 0;

  constructor(
    readonly cu: number,
    readonly index: number,
    device: Device,
  ) {
    this.memoryQueue = new IssueQueue(device.memoryQueue);
    this.ldsQueue = new IssueQueue(device.ldsQueue);
  }

  startLaunch(contested: boolean): void {
    this.waves.length = 0;
    this.taken = 0;
    this.nextAt = Number.POSITIVE_INFINITY;
    this.openAt.fill(0);
    this.openAt[SHUT_PORT] = Number.POSITIVE_INFINITY;
    this.issuedAt.fill(-1);
    this.busy.fill(0);
    this.contested = contested;
    this.resumeFrom = 0;
    this.deferred = undefined;
    this.lastChosen.fill(undefined);
    this.memoryQueue.reset();
    this.ldsQueue.reset();
  }

  /** Its first turn at or after a cycle. */
  turnFrom(cycle: number): number {
    return cycle + ((this.index - cycle) & (TURN - 1));
  }

  admit(): ResidentWave {
    const slot = 31 - Math.clz32(~this.taken & (this.taken + 1));
    this.taken |= 1 << slot;
    if (slot === this.slots.length) this.slots.push(new ResidentWave(this, slot));
    this.waves.push(this.slots[slot]);
    return this.slots[slot];
  }

  dismiss(wave: ResidentWave): void {
    const { waves } = this;
    for (let at = waves.indexOf(wave) + 1; at < waves.length; at++) waves[at - 1] = waves[at];
    waves.pop();
    this.taken &= ~(1 << wave.slot);
  }
}
