// A whole program as assembly that gives the same instructions again.
import { disassembleRange, labelsOf } from './disassemble.ts';
import { wordAt } from './encoding/decode.ts';
import { print, printAsData } from './encoding/print.ts';
import { encodeStatement } from './encoding/statement.ts';
import type { Instruction, Undecodable } from './instruction.ts';
import type { Kernel, Program, Range } from './program.ts';
import { Cursor } from './syntax/cursor.ts';
import { SyntaxProblem } from './syntax/problem.ts';
import { tokenise } from './syntax/tokens.ts';

const COMMENT_COLUMN = 56;

/** Not so for a relocated literal of 0 or -1, which would become an inline constant. */
function assemblesAgain(
  { image, target }: Program,
  instruction: Instruction | Undecodable,
): boolean {
  try {
    const { bytes } = encodeStatement(new Cursor(tokenise(print(instruction))), target);
    const { address, size } = instruction;
    return bytes.length === size && bytes.every((byte, index) => byte === image[address + index]);
  } catch (error) {
    if (error instanceof SyntaxProblem) return false;
    throw error;
  }
}

function describeKernel({ plainName, vgprs, sgprs, ldsBytes, scratchBytes }: Kernel): string {
  const memory = `${ldsBytes} bytes of LDS, ${scratchBytes} of scratch a lane`;
  return `; kernel ${plainName}: ${vgprs} VGPRs, ${sgprs} SGPRs, ${memory}`;
}

function instructionLine(
  program: Program,
  instruction: Instruction | Undecodable,
  text: string,
): string {
  const { address, size } = instruction;
  const place = address.toString(16).padStart(6, '0');
  if (text.startsWith('.')) return `  ${text}`;
  if (!assemblesAgain(program, instruction)) {
    return `  ${printAsData(instruction).padEnd(COMMENT_COLUMN)} ; ${place}  ${text}`;
  }
  const words = Array.from({ length: size / 4 }, (_, index) =>
    wordAt(program.image, address + 4 * index)
      .toString(16)
      .padStart(8, '0'),
  );
  return `  ${text.padEnd(COMMENT_COLUMN)} ; ${place}  ${words.join(' ')}`;
}

function listRange(program: Program, range: Range, shown: (address: number) => boolean): string[] {
  const labels = labelsOf(program);
  const adjoined = program.code.some(({ start }) => start === range.end);
  // Padding between ranges is left out, so a branch across it keeps its offset as a number.
  const labelAt = (address: number): string | undefined =>
    address >= range.start && address < range.end + Number(!adjoined) ? labels(address) : undefined;
  const labelLines = (address: number): string[] => {
    const kernel = program.kernels.find(({ entry }) => entry === address);
    const label = labelAt(address);
    return [...(kernel ? ['', describeKernel(kernel)] : []), ...(label ? [`${label}:`] : [])];
  };
  const lines = disassembleRange(program, range)
    .filter(({ address }) => shown(address))
    .flatMap((instruction) => [
      ...labelLines(instruction.address),
      instructionLine(program, instruction, print(instruction, labelAt)),
    ]);
  const last = labelAt(range.end);
  return lines.length > 0 && last ? [...lines, `${last}:`] : lines;
}

/** Each instruction has its address and its dwords in a comment. `shown` picks among them. */
export function listing(
  program: Program,
  shown: (address: number) => boolean = () => true,
): string[] {
  return [
    `  .amdgcn_target "amdgcn-amd-amdhsa--${program.target}"`,
    '  .text',
    ...program.code.flatMap((range) => listRange(program, range, shown)),
  ];
}
