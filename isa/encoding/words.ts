import { didYouMean } from '../errors.ts';
import type { Cursor } from '../syntax/cursor.ts';

/** `a`, `a or b`, `a, b or c`. */
export function listed(items: readonly string[], conjunction = 'or'): string {
  if (items.length < 2) return items.join('');
  return `${items.slice(0, -1).join(', ')} ${conjunction} ${items[items.length - 1]}`;
}

/** The index of the next word among `choices`, in either case. An empty choice is a gap. */
export function parseChoice(cursor: Cursor, what: string, choices: readonly string[]): number {
  const index = choices.findIndex((choice) => choice !== '' && cursor.sees(choice.toLowerCase()));
  if (index < 0) {
    const known = choices.filter(Boolean);
    const all = known.length > 0 ? `use ${listed(known)}` : undefined;
    cursor.expected(what, didYouMean(cursor.peek().text, known) ?? all);
  }
  cursor.next();
  return index;
}
