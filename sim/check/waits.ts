// Results used before the s_waitcnt that makes them safe.
import type { Instruction } from '../../isa/instruction.ts';
import type { Effects, Wave } from '../execute/contract.ts';
import { wordOf } from '../execute/operands.ts';
import type { Reporter } from './reporter.ts';
import { nameOf, REGISTER_COUNT, type Usage } from './usage.ts';

/** Memory operations of one kind, numbered as they issue. */
class Queue {
  issued = 0;
  /** All up to this one are known to be complete. */
  done = 0;
  /** For each register, the last operation that writes it. */
  readonly tickets = new Int32Array(REGISTER_COUNT);
  readonly writers: Instruction[] = [];

  constructor(
    readonly counter: 'vmcnt' | 'lgkmcnt',
    readonly inOrder: boolean,
  ) {}

  add(instruction: Instruction, writes: readonly number[]): void {
    this.issued++;
    for (const register of writes) {
      this.tickets[register] = this.issued;
      this.writers[register] = instruction;
    }
  }

  waitUntil(allowed: number): void {
    if (this.inOrder || allowed === 0) this.done = Math.max(this.done, this.issued - allowed);
  }
}

const NONE: readonly number[] = [];

/** One wave's operations in flight, as far as its waits can prove. */
export class WaitChecker {
  private readonly vector = new Queue('vmcnt', true);
  private readonly lds = new Queue('lgkmcnt', true);
  private readonly scalar = new Queue('lgkmcnt', false);
  private ldsWrite: Instruction | undefined;
  private ldsWriteTicket = 0;

  constructor(private readonly reporter: Reporter) {}

  startWave(): void {
    for (const queue of [this.vector, this.lds, this.scalar]) queue.waitUntil(0);
  }

  issue(wave: Wave, instruction: Instruction, usage: Usage, effects: Effects): void {
    const { vector, lds, scalar } = this;
    const { unit, timing, meaning } = instruction.row;
    if (timing === 'waitcnt') {
      const { vmcnt, lgkmcnt } = waitCounts(instruction);
      vector.waitUntil(vmcnt);
      lds.waitUntil(lgkmcnt);
      scalar.waitUntil(lgkmcnt);
      return;
    }
    const usesLds = unit === 'lds' || (unit === 'vmem' && (effects.ldsLow | effects.ldsHigh) !== 0);
    const usesMemory =
      unit === 'vmem' && (!usesLds || (effects.memoryLow | effects.memoryHigh) !== 0);
    if (vector.done < vector.issued) this.check(wave, instruction, usage, vector, usesMemory);
    if (lds.done < lds.issued) this.check(wave, instruction, usage, lds, usesLds);
    if (scalar.done < scalar.issued) this.check(wave, instruction, usage, scalar, false);

    const writes = (effects.execLow | effects.execHigh) === 0 ? NONE : usage.writes;
    if (unit === 'smem') scalar.add(instruction, usage.writes);
    if (usesMemory) vector.add(instruction, writes);
    if (usesLds) lds.add(instruction, writes);
    if (usesLds && meaning.kind !== 'load' && (effects.ldsLow | effects.ldsHigh) !== 0) {
      this.ldsWrite = instruction;
      this.ldsWriteTicket = lds.issued;
    }
    if (timing === 'barrier' && this.ldsWriteTicket > lds.done && wave.group.waves.length > 1) {
      const what = (write: string): string =>
        `reached the barrier before its LDS write at ${write} was known to be complete. Put s_waitcnt lgkmcnt(0) before the barrier.`;
      this.reporter.report({
        kind: 'missing-wait',
        at: instruction,
        other: this.ldsWrite,
        wave,
        what,
      });
    }
  }

  /** An operation that `joins` an ordered queue may overwrite what earlier ones are loading. */
  private check(wave: Wave, at: Instruction, usage: Usage, queue: Queue, joins: boolean): void {
    const { tickets, done } = queue;
    for (const register of usage.reads)
      if (tickets[register] > done) this.report(wave, at, queue, register, 'read');
    if (joins) return;
    for (const register of usage.writes)
      if (tickets[register] > done) this.report(wave, at, queue, register, 'overwrote');
  }

  private report(wave: Wave, at: Instruction, queue: Queue, register: number, verb: string): void {
    const ticket = queue.tickets[register];
    const allowed = queue.inOrder ? Math.min(queue.issued - ticket, LARGEST_COUNT) : 0;
    const order = queue.inOrder ? '' : ' Scalar loads may return in any order.';
    const what = (load: string): string =>
      `${verb} ${nameOf(register, at.target)} before the load at ${load} was known to be complete.${order} Put s_waitcnt ${queue.counter}(${allowed}) before it.`;
    this.reporter.report({ kind: 'missing-wait', at, other: queue.writers[register], wave, what });
    // As if the wait were there, so that one mistake is one finding.
    queue.waitUntil(allowed);
  }
}

/** The most that every counter of every target can wait for. */
const LARGEST_COUNT = 14;

function waitCounts({ operands, target }: Instruction): { vmcnt: number; lgkmcnt: number } {
  const bits = wordOf(operands.src0).value;
  const high = target === 'gfx803' ? 0 : (bits >> 14) & 3;
  return { vmcnt: (bits & 15) | (high << 4), lgkmcnt: (bits >> 8) & 15 };
}
