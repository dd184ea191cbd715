import { readFileSync } from 'node:fs';
import { assembleInstructions } from '../../isa/assembler/assemble.ts';
import { InputError } from '../../isa/errors.ts';
import { loadProgram } from '../../isa/load.ts';

export const fixturePath = (name) => new URL(`../fixtures/${name}`, import.meta.url).pathname;
export const fixture = (name) => readFileSync(fixturePath(name));
export const load = (content, options = {}) => loadProgram(content, { name: 'test.s', ...options });
export const hex = (bytes) => Buffer.from(bytes).toString('hex');

/** Each instruction's bytes, in hex. */
export function encodings(text, options = {}) {
  return assembleInstructions(text, { name: 'test.s', ...options }).instructions.map(hex);
}

export function errorsOf(content, options = {}) {
  try {
    load(content, options);
  } catch (error) {
    if (error instanceof InputError) return error.diagnostics;
    throw error;
  }
  throw new Error('it was accepted');
}
