import type { Instruction, Undecodable } from '../instruction.ts';
import { hex, printInline, printLiteral } from './constants.ts';
import { type Encoded, printWord, wordAt } from './decode.ts';
import { readField } from './fields.ts';
import { printImmediate } from './immediates.ts';
import type { OperandLayout, ValueLayout } from './layout.ts';
import { MODIFIER_SYNTAX, signExtended } from './modifiers.ts';
import { codeOf, type Reading, sourceOf } from './read.ts';
import { registerName } from './register-names.ts';

type LabelAt = (address: number) => string | undefined;

function printValue(operand: ValueLayout, { layout, words }: Reading, symbol?: string): string {
  const { type, count, neg = [], abs = [], sext = [] } = operand;
  const code = codeOf(operand, words);
  const source = sourceOf(code);
  if (source === 'literal') return symbol ?? printLiteral(words[layout.dwords], type);
  const isConstant = source === 'inline';
  const text = isConstant ? printInline(code, type) : registerName({ code, count }, layout.target);
  const minus = readField(words, neg) ? '-' : '';
  if (readField(words, sext)) return `sext(${text})`;
  if (readField(words, abs)) return `${minus}|${text}|`;
  return minus && isConstant ? `neg(${text})` : `${minus}${text}`;
}

/** Where an instruction's label points, if it has one. */
export function labelTarget(instruction: Instruction | Undecodable): number | undefined {
  const { reading } = instruction as Encoded;
  if (!reading) return undefined;
  for (const operand of reading.layout.operands) {
    if (operand.kind !== 'immediate' || operand.syntax !== 'label') continue;
    return instruction.address + 4 + 4 * signExtended(readField(reading.words, operand.field), 16);
  }
  return undefined;
}

/** `symbol` stands for the instruction's label or literal. */
function printOperand(operand: OperandLayout, reading: Reading, symbol?: string): string {
  const { layout, words } = reading;
  switch (operand.kind) {
    case 'off':
      return 'off';
    case 'value':
      return printValue(operand, reading, symbol);
    case 'literal':
      if (layout.row.format === 'SOPK') return printLiteral(words[1], operand.type);
      return hex(words[1]);
    case 'immediate':
      if (operand.syntax === 'label' && symbol !== undefined) return symbol;
      return printImmediate(operand, readField(words, operand.field), layout.target);
  }
}

function printData(bytes: Uint8Array): string {
  if (bytes.length % 4 !== 0) return `.byte ${Array.from(bytes, hex).join(', ')}`;
  const words = Array.from({ length: bytes.length / 4 }, (_, index) => wordAt(bytes, 4 * index));
  return `.long ${words.map(printWord).join(', ')}`;
}

/** The bytes of what `decode` gave, as a directive. */
export function printAsData(instruction: Instruction | Undecodable): string {
  const { reading, bytes } = instruction as Encoded;
  if (reading) return `.long ${reading.words.map(printWord).join(', ')}`;
  return bytes ? printData(bytes) : '';
}

/**
 * What `decode` gave, as LLVM prints it. A branch shows the label that `labelAt` has for its
 * target, or else its offset. Words with no text are data, with the reason in a comment.
 */
export function print(
  instruction: Instruction | Undecodable,
  labelAt?: LabelAt,
  literalSymbol?: string,
): string {
  const { reading } = instruction as Encoded;
  if (!reading) {
    const reason = instruction.row ? instruction.row.name : instruction.reason;
    return `${printAsData(instruction)} ; ${reason}`.trim();
  }
  const { layout, words } = reading;
  const target = labelTarget(instruction);
  const symbol = target === undefined ? literalSymbol : labelAt?.(target);
  const operands = layout.operands.map((operand) => printOperand(operand, reading, symbol));
  const modifiers = layout.modifiers.map((modifier) =>
    MODIFIER_SYNTAX[modifier.syntax].print(readField(words, modifier.field), modifier),
  );
  return [layout.mnemonic, operands.join(', '), ...modifiers].filter(Boolean).join(' ');
}
