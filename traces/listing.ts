import { labelsOf } from '../isa/disassemble.ts';
import { print } from '../isa/encoding/print.ts';
import type { Instruction, Undecodable } from '../isa/instruction.ts';
import type { Program, SourceLine } from '../isa/program.ts';

export interface ListedInstruction {
  /** The offset in the program's image. */
  readonly pc: number;
  /** Its line of assembly, or else of source; 0 if the code has no lines. */
  readonly line: number;
  readonly text: string;
  readonly label?: string;
  readonly comment?: string;
  /** Its line of HIP or OpenCL. */
  readonly source?: SourceLine;
}

/** Names a program's instructions as its author would know them. */
export class Listing {
  private readonly labelAt: (address: number) => string | undefined;
  private readonly lines = new Map<string, readonly string[] | undefined>();

  constructor(readonly program: Program) {
    this.labelAt = labelsOf(program);
  }

  describe(instruction: Instruction | Undecodable): ListedInstruction {
    const { assembly, comment, source } = this.program.origins.get(instruction.address) ?? {};
    return {
      pc: instruction.address,
      line: (assembly ?? source)?.line ?? 0,
      text: print(instruction, this.labelAt),
      label: this.labelAt(instruction.address),
      comment,
      source,
    };
  }

  /** The text of a line, if the program knows its file. */
  textAt({ file, line }: SourceLine): string | undefined {
    if (!this.lines.has(file)) this.lines.set(file, this.program.sources.get(file)?.split('\n'));
    return this.lines.get(file)?.[line - 1];
  }
}
