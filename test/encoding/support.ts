import { decode } from '../../isa/encoding/decode.ts';
import { print } from '../../isa/encoding/print.ts';
import { encodeStatement } from '../../isa/encoding/statement.ts';
import { Cursor } from '../../isa/syntax/cursor.ts';
import { SyntaxProblem } from '../../isa/syntax/problem.ts';
import { tokenise } from '../../isa/syntax/tokens.ts';

export const toHex = (bytes) => Buffer.from(bytes).toString('hex');
export const fromHex = (hex) => Uint8Array.from(Buffer.from(hex, 'hex'));

export function encode(line, target = 'gfx900', scope = undefined) {
  return encodeStatement(new Cursor(tokenise(line), scope), target);
}

/** `{ hex }` or `{ problem }`. */
export function attempt(line, target = 'gfx900') {
  try {
    return { hex: toHex(encode(line, target).bytes) };
  } catch (problem) {
    if (problem instanceof SyntaxProblem) return { problem };
    throw problem;
  }
}

export const decodeHex = (hex, target = 'gfx900') => decode(fromHex(hex), 0, target);
export const textOf = (hex, target = 'gfx900') => print(decodeHex(hex, target));
