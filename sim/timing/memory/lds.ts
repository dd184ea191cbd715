import type { Effects } from '../../execute/contract.ts';
import type { Facts } from '../facts.ts';
import type { Machine } from '../machine.ts';
import { MemoryUnit } from './unit.ts';

export class Lds extends MemoryUnit {
  constructor(private readonly machine: Machine) {
    super();
    this.level = 'lds';
  }

  /** Gives the cycle at which the instruction completes. */
  access(facts: Facts, effects: Effects, cycle: number): number {
    const { banks, counts, device, noBankConflicts } = this.machine;
    let conflictCycles = 0;
    if (effects.bytes > 0 && (effects.ldsLow | effects.ldsHigh) !== 0) {
      const pattern = banks.patternOf(effects, facts.bankPattern, facts.access === 'atomic');
      if (!noBankConflicts) conflictCycles = pattern.conflictCycles;
      counts.ldsBytes += pattern.lanes * effects.bytes * effects.parts;
      counts.ldsConflictCycles += conflictCycles;
    }
    this.conflictCycles = conflictCycles;
    this.serve(cycle, facts.ldsCycles + conflictCycles);
    return this.freeAt + device.ldsLatency;
  }
}
