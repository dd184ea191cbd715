import { type Device, LINE_BYTES } from '../device.ts';
import type { Counts } from '../launch-timing.ts';
import { ABSENT, LastingCache } from './cache.ts';

/** Parallel servers, each of which does its work in the order that it was booked. */
class Channels {
  readonly busy: Float64Array;
  private readonly freeAt: Float64Array;

  constructor(count: number) {
    this.busy = new Float64Array(count);
    this.freeAt = new Float64Array(count);
  }

  /** Books `cycles` of work, no earlier than `from`, and gives the cycle at which it starts. */
  book(channel: number, from: number, cycles: number): number {
    const start = Math.max(this.freeAt[channel], from);
    this.freeAt[channel] = start + cycles;
    this.busy[channel] += cycles;
    return start;
  }

  reset(): void {
    this.busy.fill(0);
    this.freeAt.fill(0);
  }
}

/**
 * L2 and the DRAM behind it. Each request gives the cycle at which it completes.
 *
 * A request may be for a later cycle than the next one is, since it can wait in its compute unit.
 * So bandwidth is booked from `now`, which never goes back, and a request completes when both its
 * booking and its own latency allow. Booking it from its own cycle would block an idle channel.
 */
export class L2 {
  /** The start of the epoch being run. */
  now = 0;
  /** Whether the last request had to reach DRAM. */
  missed = false;
  readonly ports: Channels;
  readonly dram: Channels;
  private readonly cache: LastingCache;
  private readonly linesInRun: number;
  private readonly portCycles: number;
  private readonly readCycles: number;
  private readonly writeCycles: number;
  private readonly dramLatency: number;

  constructor(
    private readonly device: Device,
    private readonly counts: Counts,
  ) {
    const channelBytes = (1000 * device.dramGBps) / device.clockMHz / device.l2Channels;
    this.cache = new LastingCache(device.l2KiB);
    this.ports = new Channels(device.l2Channels);
    this.dram = new Channels(device.l2Channels);
    this.linesInRun = device.l2InterleaveBytes / LINE_BYTES;
    this.portCycles = LINE_BYTES / device.l2BytesPerCycle;
    this.readCycles = LINE_BYTES / (channelBytes * device.dramReadEfficiency);
    this.writeCycles = LINE_BYTES / (channelBytes * device.dramWriteEfficiency);
    this.dramLatency = Math.round((device.dramNanoseconds * device.clockMHz) / 1000);
  }

  startLaunch(): void {
    this.now = 0;
    this.cache.startLaunch();
    this.cache.clean();
    this.ports.reset();
    this.dram.reset();
  }

  /** `latency` is the asker's round trip on a hit. */
  read(line: number, cycle: number, latency: number): number {
    const channel = this.channelOf(line);
    const served = this.serve(channel, cycle, this.portCycles);
    const entry = this.find(line);
    const arrival = entry === ABSENT ? this.fetch(channel, served) : this.cache.arrivalOf(entry);
    if (entry === ABSENT) this.cache.fill(line, arrival);
    return Math.ceil(Math.max(served, arrival)) + latency;
  }

  /** A write needs no fill: the cache keeps a mask of the bytes written. */
  write(line: number, cycle: number, latency: number): number {
    const channel = this.channelOf(line);
    const served = this.serve(channel, cycle, this.portCycles);
    const found = this.find(line);
    const entry = found === ABSENT ? this.cache.fill(line, served) : found;
    return Math.ceil(Math.max(served, this.writeBack(entry, channel))) + latency;
  }

  /** `repeats` is the most lanes that update one address of the line; they go one by one. */
  update(line: number, cycle: number, latency: number, repeats: number): number {
    const channel = this.channelOf(line);
    const cycles = Math.max(this.portCycles, repeats * this.device.atomicCycles);
    const served = this.serve(channel, cycle, cycles);
    const found = this.find(line);
    const entry = found === ABSENT ? this.cache.fill(line, this.fetch(channel, served)) : found;
    const start = Math.max(served, this.cache.arrivalOf(entry), this.writeBack(entry, channel));
    return Math.ceil(start + cycles) + latency;
  }

  private channelOf(line: number): number {
    return ((line / this.linesInRun) | 0) % this.device.l2Channels;
  }

  private serve(channel: number, cycle: number, cycles: number): number {
    return Math.max(cycle, this.ports.book(channel, this.now, cycles));
  }

  private find(line: number): number {
    const entry = this.cache.find(line);
    this.missed = entry === ABSENT;
    if (this.missed) this.counts.l2Misses++;
    else this.counts.l2Hits++;
    return entry;
  }

  /** Gives the cycle at which a line asked of DRAM arrives. */
  private fetch(channel: number, cycle: number): number {
    this.counts.dramReadBytes += LINE_BYTES;
    return Math.max(cycle, this.dram.book(channel, this.now, this.readCycles)) + this.dramLatency;
  }

  /**
   * A written line goes to DRAM once, by eviction or at the launch's end. That is booked at its
   * first write, which then waits for the booking: this holds a stream of stores to DRAM's pace.
   */
  private writeBack(entry: number, channel: number): number {
    if (!this.cache.soil(entry)) return 0;
    this.counts.dramWrittenBytes += LINE_BYTES;
    return this.dram.book(channel, this.now, this.writeCycles);
  }
}
