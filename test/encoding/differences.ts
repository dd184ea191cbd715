// Compares the codec with llvm-mc on random statements and on damaged encodings.
import { decode } from '../../isa/encoding/decode.ts';
import { print } from '../../isa/encoding/print.ts';
import { unmodelledSignatures } from '../../isa/encoding/unmodelled.ts';
import { rowsFor } from '../../isa/table/index.ts';
import { randomSource, randomStatement } from './generate.ts';
import { llvmAssemble, llvmDisassemble } from './llvm.ts';
import { attempt, fromHex, toHex } from './support.ts';

/** What LLVM accepts and then encodes as something else. We refuse it. */
const MISASSEMBLED = [];

function assemblyDifference(line, ours, theirs) {
  if (theirs.crashed || ours.hex === theirs.hex) return undefined;
  if (ours.hex && theirs.hex) return `bytes: ${line}: ${ours.hex}, not ${theirs.hex}`;
  if (ours.hex) return `accepted: ${line}: ${theirs.error}`;
  const refusal = `${line}: ${ours.problem.message}`;
  return MISASSEMBLED.some((pattern) => pattern.test(refusal)) ? undefined : `refused: ${refusal}`;
}

/** What LLVM prints though it is no instruction that LLVM or the hardware would take. */
function textDifference(hex, target, ours, theirs, again) {
  const text = print(ours);
  if (theirs.crashed || text === theirs.text) return undefined;
  if (!text.startsWith('.')) {
    if (theirs.text) return `text: ${hex}: ${text}, not ${theirs.text}`;
    // Bits that the hardware ignores are ignored here too, so the bytes must not be the usual ones.
    const usual = attempt(text, target).hex;
    return usual === hex ? `decoded: ${hex}: ${text}` : undefined;
  }
  if (/not modelled/.test(text)) return undefined;
  return theirs.text && again.hex === hex ? `undecoded: ${hex}: ${theirs.text}` : undefined;
}

function damaged(random, hex) {
  const bytes = fromHex(hex + '00000000');
  for (let flips = 1 + random.below(3); flips > 0; flips--) {
    const bit = random.below(4 * hex.length);
    bytes[bit >> 3] ^= 1 << (bit & 7);
  }
  return bytes;
}

export function differences(target, seed, perRow) {
  const random = randomSource(seed);
  const rows = [...rowsFor(target), ...unmodelledSignatures(target)];
  const lines = rows.flatMap((row) =>
    Array.from({ length: perRow }, () => randomStatement(random, row)),
  );
  const assembled = llvmAssemble(lines, target);
  const found = lines.map((line, index) =>
    assemblyDifference(line, attempt(line, target), assembled[index]),
  );

  const valid = assembled.flatMap(({ hex }) => (/^[\da-f]+$/.test(hex ?? '') ? hex : []));
  const inputs = [...valid.map(fromHex), ...valid.map((hex) => damaged(random, hex))];
  const decoded = inputs.map((bytes) => decode(bytes, 0, target));
  const codes = inputs.map((bytes, index) => toHex(bytes.subarray(0, decoded[index].size)));
  const printed = llvmDisassemble(codes, target);
  const again = llvmAssemble(
    printed.map(({ text }) => text ?? ''),
    target,
  );
  for (const [index, hex] of codes.entries()) {
    found.push(textDifference(hex, target, decoded[index], printed[index], again[index]));
  }
  return {
    statements: lines.length,
    accepted: valid.length,
    encodings: codes.length,
    found: found.filter(Boolean),
  };
}
