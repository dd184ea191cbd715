import fc from 'fast-check';
import { InputError } from '../../isa/errors.ts';
import { readerOf, sizeOf } from '../../sim/data/elements.ts';
import { fileInMemory } from '../../sim/data/file.ts';

export const textFile = (name, text) => fileInMemory(name, Buffer.from(text));

/** The elements that a buffer starts with. */
export function valuesOf({ type, count, initialise }) {
  const bytes = new Uint8Array(count * sizeOf(type));
  initialise?.(bytes);
  const read = readerOf(type, bytes);
  return Array.from({ length: count }, (_, index) => read(index));
}

/** The diagnostics of an action that has to be refused. */
export async function refusal(action) {
  try {
    await action();
  } catch (error) {
    if (error instanceof InputError) return error.diagnostics;
    throw error;
  }
  throw new Error('it was not refused');
}

/** Copies of the files with a few bytes replaced, dropped, repeated or joined by a token. */
export function mutationsOf(files, tokens) {
  const edit = fc.record({
    at: fc.nat(),
    kind: fc.constantFrom('replace', 'drop', 'repeat', 'insert', 'insert', 'cut'),
    byte: fc.nat(255),
    length: fc.integer({ min: 1, max: 12 }),
    token: fc.constantFrom(...tokens),
  });
  const apply = (bytes, { at, kind, byte, length, token }) => {
    const place = at % (bytes.length + 1);
    const [before, after] = [bytes.subarray(0, place), bytes.subarray(place)];
    const middle = {
      replace: [Buffer.of(byte), after.subarray(1)],
      drop: [after.subarray(length)],
      repeat: [after.subarray(0, length), after],
      insert: [Buffer.from(token), after.subarray(byte % 3)],
      cut: [],
    };
    return Buffer.concat([before, ...middle[kind]]);
  };
  return fc
    .tuple(fc.constantFrom(...files), fc.array(edit, { minLength: 1, maxLength: 3 }))
    .map(([file, edits]) => edits.reduce(apply, Buffer.from(file)));
}

/** Every input is read or refused, and some are of each kind. */
export async function survives(inputs, read, numRuns) {
  const outcomes = { read: 0, refused: 0 };
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
      outcomes.read++;
    } catch (error) {
      if (!(error instanceof InputError) || error.diagnostics.length === 0) throw error;
      outcomes.refused++;
    }
  });
  await fc.assert(property, { seed: 64, numRuns });
  return outcomes;
}
