import type { Dispatch } from '../execute/contract.ts';
import { type Sink, STALL_REASONS } from '../execute/sink.ts';
import { type Arbiter, arbiterFor } from './cu/schedulers.ts';
import type { Device } from './device.ts';
import { FactsTable } from './facts.ts';
import { COUNTS, type Counts, recordOf } from './launch-timing.ts';
import { Banks } from './memory/banks.ts';
import { Cache } from './memory/cache.ts';
import { Coalescer } from './memory/coalescer.ts';
import { fetchCanMiss, InstructionCache } from './memory/fetch.ts';
import { L2 } from './memory/l2.ts';
import { type Capacity, capacity, needsOf } from './occupancy.ts';
import type { TimingOptions } from './options.ts';

/**
 * Compute units take turns to run this many cycles, and may touch what they share only within the
 * present epoch. It must not exceed the least `slotReuseCycles`: then no slot that is freed in an
 * epoch can be filled in it.
 */
export const EPOCH = 64;

export function epochOf(cycle: number): number {
  return Math.floor(cycle / EPOCH) * EPOCH;
}

/** The caches that a few neighbouring compute units share. */
export class Cluster {
  readonly scalarCache: Cache;
  /** Absent in a launch whose fetches cannot miss. */
  instructionCache: InstructionCache | undefined;
  private keptInstructionCache: InstructionCache | undefined;
  private launch = 0;

  constructor(private readonly machine: Machine) {
    this.scalarCache = new Cache(machine.device.scalarCacheKiB);
  }

  /** Called by each of its compute units that the launch uses. */
  startLaunch(): void {
    const { machine } = this;
    if (this.launch === machine.launch) return;
    this.launch = machine.launch;
    this.scalarCache.invalidate();
    if (machine.followsFetch) this.keptInstructionCache ??= new InstructionCache(machine);
    this.instructionCache = machine.followsFetch ? this.keptInstructionCache : undefined;
    this.instructionCache?.startLaunch(machine.dispatch);
  }
}

/** What all compute units share: the settings, L2, and the launch being run with its tallies. */
export class Machine {
  readonly skipIdleCycles: boolean;
  readonly noBankConflicts: boolean;
  readonly perfectCache: boolean;
  readonly arbiter: Arbiter;
  readonly facts: FactsTable;
  readonly banks: Banks;
  readonly coalescer = new Coalescer();
  readonly l2: L2;
  private readonly clusters: Cluster[] = [];

  /** Counts the launches, from 1. */
  launch = 0;
  dispatch!: Dispatch;
  sink: Sink | undefined;
  capacity!: Capacity;
  followsFetch = false;
  epochEnd = 0;
  /** The launch pauses once it has run this many wave-instructions. */
  pauseAt = 0;
  liveGroups = 0;
  waitingGroups = 0;

  // An object literal keeps its fields at fixed places, which one built key by key does not.
  readonly counts: Counts = { ...recordOf(COUNTS, () => 0) };
  /** In the order of `STALL_REASONS`. */
  readonly stalls = new Float64Array(STALL_REASONS.length);
  waveCycles = 0;
  lastWaveEnd = 0;

  constructor(
    readonly device: Device,
    options: TimingOptions,
  ) {
    this.skipIdleCycles = options.skipIdleCycles ?? true;
    this.noBankConflicts = options.noBankConflicts ?? false;
    this.perfectCache = options.perfectCache ?? false;
    this.arbiter = arbiterFor(options.scheduler ?? 'oldest');
    this.facts = new FactsTable(device, options.free);
    this.banks = new Banks(device.ldsBanks);
    this.l2 = new L2(device, this.counts);
  }

  startLaunch(dispatch: Dispatch, sink: Sink | undefined): void {
    this.launch++;
    this.dispatch = dispatch;
    this.sink = sink;
    this.capacity = capacity(this.device, needsOf(dispatch));
    this.followsFetch = !this.perfectCache && fetchCanMiss(this.device, dispatch);
    this.epochEnd = 0;
    this.liveGroups = 0;
    this.waitingGroups = dispatch.groupCount;
    for (const name of COUNTS) this.counts[name] = 0;
    this.stalls.fill(0);
    this.waveCycles = 0;
    this.lastWaveEnd = 0;
    this.l2.startLaunch();
  }

  clusterOf(cu: number): Cluster {
    const index = Math.floor(cu / this.device.cusPerScalarCache);
    this.clusters[index] ??= new Cluster(this);
    return this.clusters[index];
  }
}
