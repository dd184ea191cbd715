import type { Dispatch } from '../../execute/contract.ts';
import { type Device, LINE_SHIFT } from '../device.ts';
import type { Machine } from '../machine.ts';
import { ABSENT, LastingCache } from './cache.ts';

/** False when the whole program sits in a warm cache, so that fetches need not be followed. */
export function fetchCanMiss(device: Device, { program: { code } }: Dispatch): boolean {
  const extent = (code.at(-1)?.end ?? 0) - (code[0]?.start ?? 0);
  return device.warmCode === 0 || extent > 1024 * device.instructionCacheKiB;
}

/** The instruction cache of a few neighbouring compute units. */
export class InstructionCache {
  private readonly cache: LastingCache;

  constructor(private readonly machine: Machine) {
    this.cache = new LastingCache(machine.device.instructionCacheKiB);
  }

  startLaunch({ codeAddress, kernel, program }: Dispatch): void {
    const { device } = this.machine;
    this.cache.startLaunch();
    if (device.warmCode === 0) return;
    const codeEnd = program.code.at(-1)?.end ?? 0;
    const end = Math.min(codeEnd, kernel.entry + 1024 * device.instructionCacheKiB);
    const lastLine = (codeAddress + end - 1) >>> LINE_SHIFT;
    this.cache.invalidate();
    for (let line = (codeAddress + kernel.entry) >>> LINE_SHIFT; line <= lastLine; line++) {
      this.cache.fill(line, 0);
    }
  }

  invalidate(): void {
    this.cache.invalidate();
  }

  /** A wave enters a line: gives the cycle at which it is there. Its buffer asks for the next. */
  enter(line: number, cycle: number): number {
    const arrival = this.fetch(line, cycle);
    this.fetch(line + 1, Math.max(cycle, arrival));
    return arrival;
  }

  private fetch(line: number, cycle: number): number {
    const { counts, device, l2 } = this.machine;
    const entry = this.cache.find(line);
    if (entry !== ABSENT) return this.cache.arrivalOf(entry);
    counts.instructionMisses++;
    const arrival = l2.read(line, cycle, device.scalarMissLatency);
    this.cache.fill(line, arrival);
    return arrival;
  }
}
