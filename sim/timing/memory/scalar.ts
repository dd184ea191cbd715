import type { Effects } from '../../execute/contract.ts';
import { LINE_SHIFT } from '../device.ts';
import type { Facts } from '../facts.ts';
import type { Machine } from '../machine.ts';
import { ABSENT, type Cache } from './cache.ts';
import { MemoryUnit } from './unit.ts';

/** A compute unit's path to the scalar cache, which it shares with its neighbours. */
export class ScalarMemory extends MemoryUnit {
  constructor(
    private readonly machine: Machine,
    private readonly cache: Cache,
  ) {
    super();
  }

  invalidate(): void {
    this.cache.invalidate();
  }

  /** Gives the cycle at which the instruction completes. */
  access(facts: Facts, { addresses, bytes }: Effects, cycle: number): number {
    const { counts, device, l2, perfectCache } = this.machine;
    this.level = 'scalar';
    this.requests = 0;
    if (facts.readsClock) return cycle + device.clockLatency;
    if (bytes === 0) return cycle + device.scalarLatency;
    const transfer = (bytes >> 2) * device.scalarDwordCycles;
    const start = this.serve(cycle, transfer);
    const lastLine = (addresses[0] + bytes - 1) >>> LINE_SHIFT;
    let done = start + device.scalarLatency;
    for (let line = addresses[0] >>> LINE_SHIFT; line <= lastLine; line++) {
      this.requests++;
      const entry = facts.bypassesL1 ? ABSENT : this.cache.find(line);
      if (perfectCache || entry !== ABSENT) {
        counts.scalarHits++;
        if (!perfectCache) done = Math.max(done, this.cache.readyAt[entry]);
        continue;
      }
      counts.scalarMisses++;
      done = Math.max(done, this.miss(facts, line, start));
      if (l2.missed && facts.access !== 'store') this.level = 'dram';
      else if (this.level === 'scalar') this.level = 'l2';
    }
    return done + transfer - device.scalarDwordCycles;
  }

  private miss({ access, bypassesL1 }: Facts, line: number, cycle: number): number {
    const { l2, device } = this.machine;
    if (access === 'store') return l2.write(line, cycle, device.scalarMissLatency);
    if (access === 'atomic') return l2.update(line, cycle, device.scalarMissLatency, 1);
    const arrival = l2.read(line, cycle, device.scalarMissLatency);
    if (!bypassesL1) this.cache.fill(line, arrival);
    return arrival;
  }
}
