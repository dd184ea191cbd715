import { InputError } from '../../isa/errors.ts';
import { parseNumber } from '../data/elements.ts';

/** Constants for code. A compiler takes any text; assembly takes numbers. */
export type Defines = Readonly<Record<string, number | string>>;

export function numericDefines(defines: Defines): Record<string, number> {
  const entries = Object.entries(defines).map(([name, given]) => {
    const value = typeof given === 'number' ? given : parseNumber(given.trim());
    if (!Number.isFinite(value)) {
      throw new InputError(`${name} must be a number to be used in assembly, not "${given}"`);
    }
    return [name, value];
  });
  return Object.fromEntries(entries);
}
