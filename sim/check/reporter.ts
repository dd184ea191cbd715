import type { Instruction } from '../../isa/instruction.ts';
import type { Dispatch, Wave } from '../execute/contract.ts';
import type { Finding, FindingKind } from '../execute/fault.ts';
import { describeLocation, describeWave, locate } from '../execute/locate.ts';

/** More would bury the first, which usually cause the rest. */
export const MOST_FINDINGS = 100;

export interface Incident {
  readonly kind: FindingKind;
  readonly at: Instruction;
  readonly other?: Instruction;
  readonly wave: Wave;
  readonly lane?: number;
  /** Completes a sentence about the wave; takes the other instruction's description. */
  readonly what: (other: string) => string;
}

/** Keeps the first finding of each kind at each pair of instructions. */
export class Reporter {
  readonly findings: Finding[] = [];
  dispatch!: Dispatch;
  private readonly seen = new Map<Instruction, Map<Instruction | undefined, FindingKind[]>>();

  report({ kind, at, other, wave, lane, what }: Incident): void {
    const byOther = this.seen.get(at) ?? new Map<Instruction | undefined, FindingKind[]>();
    const kinds = byOther.get(other) ?? [];
    if (kinds.includes(kind) || this.findings.length >= MOST_FINDINGS) return;
    this.seen.set(at, byOther.set(other, [...kinds, kind]));
    const { program, kernel } = this.dispatch;
    const location = locate(program, at);
    const second = other && locate(program, other);
    const message = `At ${describeLocation(location)}, ${describeWave(wave, lane)} ${what(second ? describeLocation(second) : '')}`;
    // The copies that a macro or a repetition makes of one line would all say the same.
    if (this.findings.some((earlier) => earlier.message === message)) return;
    this.findings.push({
      kind,
      kernel: kernel.name,
      ...location,
      message,
      wave: wave.id,
      lane,
      other: second && { line: second.line, pc: second.pc, text: second.text },
    });
  }
}
