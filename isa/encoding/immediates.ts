import type { Cursor } from '../syntax/cursor.ts';
import type { Target } from '../targets.ts';
import { hex } from './constants.ts';
import type { ImmediateLayout, ImmediateSyntax } from './layout.ts';
import { fieldRange, signExtended } from './modifiers.ts';
import {
  INDEX_MODES,
  parseHwreg,
  parseIndexMode,
  parseMessage,
  parseWaitcnt,
  printHwreg,
  printIndexMode,
  printMessage,
  printWaitcnt,
} from './symbolic.ts';

interface SymbolicSyntax {
  readonly starts: (cursor: Cursor) => boolean;
  readonly parse: (cursor: Cursor, target: Target) => number;
}

const call = (cursor: Cursor, name: string): boolean => cursor.sees(name) && cursor.sees('(', 1);

/** The immediates that may be written by name, as well as by number. */
export const SYMBOLIC: Readonly<Partial<Record<ImmediateSyntax, SymbolicSyntax>>> = {
  waitcnt: {
    starts: (cursor) => cursor.peek().kind === 'name' && cursor.sees('(', 1),
    parse: parseWaitcnt,
  },
  hwreg: { starts: (cursor) => call(cursor, 'hwreg') || cursor.sees('{'), parse: parseHwreg },
  gprIndexMode: {
    starts: (cursor) =>
      call(cursor, 'gpr_idx') ||
      INDEX_MODES.some((name) => cursor.peek().text === name.toLowerCase()),
    parse: parseIndexMode,
  },
  sendmsg: { starts: (cursor) => call(cursor, 'sendmsg'), parse: parseMessage },
};

const LARGEST_DECIMAL_COUNT = 64;
const LARGEST_INDEX_MODE = 15;

/** The numbers that may be written for an immediate. */
export function immediateRange({ syntax, field }: ImmediateLayout): [number, number] {
  const [lowest] = fieldRange(field, true);
  const [, highest] = fieldRange(field, false);
  if (syntax === 'gprIndexMode') return [0, LARGEST_INDEX_MODE];
  if (syntax === 'signedOffset') return fieldRange(field, true);
  return [['simm16', 'count', 'label', 'waitcnt'].includes(syntax) ? lowest : 0, highest];
}

export function printImmediate(
  { syntax, field }: ImmediateLayout,
  value: number,
  target: Target,
): string {
  switch (syntax) {
    case 'waitcnt':
      return printWaitcnt(value, target);
    case 'hwreg':
      return printHwreg(value, target);
    case 'sendmsg':
      return printMessage(value, target);
    case 'gprIndexMode':
      return value > LARGEST_INDEX_MODE ? hex(value) : printIndexMode(value);
    case 'label':
      return `${value}`;
    case 'decimal':
      return value === 0 ? '' : `${value}`;
    case 'count':
      return value <= LARGEST_DECIMAL_COUNT ? `${value}` : hex(value);
    case 'signedOffset':
      return hex(signExtended(value, field.length));
    default:
      return hex(value);
  }
}
