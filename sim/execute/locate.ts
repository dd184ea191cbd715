import { print } from '../../isa/encoding/print.ts';
import type { Instruction, Undecodable } from '../../isa/instruction.ts';
import type { Program } from '../../isa/program.ts';
import type { Wave } from './contract.ts';

export interface Location {
  readonly line: number;
  readonly file?: string;
  readonly pc: number;
  readonly text: string;
}

/** An instruction's line of assembly, or failing that of source. */
export function locate(program: Program, instruction: Instruction | Undecodable): Location {
  const origin = program.origins.get(instruction.address);
  const place = origin?.assembly ?? origin?.source;
  return {
    line: place?.line ?? 0,
    file: place?.file,
    pc: instruction.address,
    text: print(instruction),
  };
}

/** Such as `line 12 (v_add_f32_e32 v0, v1, v2)`. */
export function describeLocation({ line, pc, text }: Location): string {
  return `${line > 0 ? `line ${line}` : `pc 0x${pc.toString(16)}`} (${text})`;
}

export function describeWave(wave: Wave, lane?: number): string {
  const block = `wave ${wave.id} of block (${wave.group.id.join(', ')})`;
  return lane === undefined ? block : `lane ${lane} of ${block}`;
}
