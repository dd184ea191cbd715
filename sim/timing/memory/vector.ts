import type { Effects } from '../../execute/contract.ts';
import type { Device } from '../device.ts';
import type { Facts } from '../facts.ts';
import type { Machine } from '../machine.ts';
import { ABSENT, Cache } from './cache.ts';
import type { Footprint } from './coalescer.ts';
import { MemoryUnit } from './unit.ts';

function addressCycles(device: Device, bytes: number, coalesced: boolean): number {
  if (bytes <= 4) return coalesced ? device.addressCoalescedCycles : device.addressCycles;
  if (bytes === 8) return device.address64Cycles;
  return bytes === 12 && !coalesced ? device.addressScattered96Cycles : device.addressCycles;
}

/** A compute unit's address unit and L1, which writes through and takes in only what is loaded. */
export class VectorMemory extends MemoryUnit {
  private readonly l1: Cache;
  /** When each of the latest requests to L2 completes; a new one takes the oldest one's place. */
  private readonly inFlight: Float64Array;
  private oldest = 0;
  private lastReturn = 0;

  constructor(private readonly machine: Machine) {
    super();
    this.l1 = new Cache(machine.device.l1KiB);
    this.inFlight = new Float64Array(machine.device.l1Misses);
  }

  override startLaunch(): void {
    super.startLaunch();
    this.l1.invalidate();
    this.inFlight.fill(0);
    this.lastReturn = 0;
  }

  invalidate(): void {
    this.l1.invalidate();
  }

  /** Gives the cycle at which the instruction completes. */
  access(facts: Facts, effects: Effects, cycle: number): number {
    const { coalescer, counts, device, perfectCache } = this.machine;
    this.level = 'l1';
    this.requests = 0;
    if (effects.bytes === 0 || (effects.memoryLow | effects.memoryHigh) === 0) {
      return this.serve(cycle, device.addressCoalescedCycles) + device.ldsLatency;
    }
    const atomic = facts.access === 'atomic';
    const footprint = coalescer.footprintOf(effects, facts.footprint, atomic);
    const cycles =
      effects.parts * addressCycles(device, effects.bytes, footprint.coalesced && !atomic);
    const start = this.serve(cycle, cycles);
    const bytes = footprint.lanes * effects.bytes * effects.parts;
    if (facts.access === 'load') counts.loadedBytes += bytes;
    else counts.storedBytes += bytes;
    this.requests = footprint.count;

    let done = start + device.l1Latency + Math.max(0, cycles - device.addressCoalescedCycles);
    if (!perfectCache) done = Math.max(done, this.request(facts, footprint, start));
    else if (facts.access === 'load') counts.l1Hits += footprint.count;
    if (!facts.returnsData) return done;
    // Data comes back in order over one bus, so that a hit waits behind any wave's miss.
    this.lastReturn = Math.max(done, this.lastReturn + cycles);
    return this.lastReturn;
  }

  /** Sends what L1 cannot serve to L2, a line a cycle, and gives the last line's arrival. */
  private request(facts: Facts, footprint: Footprint, start: number): number {
    const { counts, device, l2 } = this.machine;
    const { l1, inFlight } = this;
    const { access, bypassesL1 } = facts;
    let sent = start;
    let done = 0;
    for (let index = 0; index < footprint.count; index++) {
      const line = footprint.firstLine + footprint.offsets[index];
      const entry = bypassesL1 ? ABSENT : l1.find(line);
      if (entry !== ABSENT) {
        counts.l1Hits++;
        done = Math.max(done, l1.readyAt[entry]);
        continue;
      }
      sent = Math.max(sent, inFlight[this.oldest]);
      let arrival: number;
      if (access === 'load') {
        counts.l1Misses++;
        arrival = l2.read(line, sent, device.l2Latency);
        if (!bypassesL1) l1.fill(line, arrival);
      } else if (access === 'store') arrival = l2.write(line, sent, device.l2Latency);
      else arrival = l2.update(line, sent, device.l2Latency, footprint.repeats[index]);
      if (l2.missed && access !== 'store') this.level = 'dram';
      else if (this.level === 'l1') this.level = 'l2';
      inFlight[this.oldest] = arrival;
      this.oldest = this.oldest + 1 === inFlight.length ? 0 : this.oldest + 1;
      done = Math.max(done, arrival);
      sent++;
    }
    this.freeAt = Math.max(this.freeAt, sent);
    return done;
  }
}
