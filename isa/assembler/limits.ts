import { SyntaxProblem } from '../syntax/problem.ts';

export const MAX_SOURCE_CHARACTERS = 64 * 2 ** 20;
export const MAX_LINE_LENGTH = 2 ** 20;
export const MAX_MACRO_DEPTH = 100;
export const MAX_INCLUDE_DEPTH = 32;
/** What macros, repetitions and includes may add to a file, all told. */
export const MAX_EXPANDED_LINES = 1_000_000;
export const MAX_EXPANDED_CHARACTERS = 64 * 2 ** 20;
export const MAX_EXPANDED_LINE_LENGTH = 65_536;
export const MAX_ALIGNMENT_BITS = 16;
export const MAX_DIAGNOSTICS = 100;

/** A problem after which the rest of the file is not worth reading. */
export class FatalProblem extends SyntaxProblem {}
