// Shorthand for the rows of the vector ALU.
import type { FloatFormat } from '../mode.ts';
import { type Details, defineRow, parseSignature } from './define.ts';
import type { LaneMeaning, WaveMeaning } from './meaning.ts';
import type { Format, Purpose, Row, Work } from './row.ts';

export type Compute = LaneMeaning['compute'];

export interface VectorDetails extends Details {
  /** `true` if the result cannot overflow, so that `clamp` has nothing to do. */
  readonly saturating?: Compute | true;
}

type VectorRow = (
  opcode: number,
  name: string,
  signature: string,
  summary: string,
  meaning: Compute | WaveMeaning,
  details?: VectorDetails,
) => Row;

function inFormat(format: Format, purpose: Purpose): VectorRow {
  return (opcode, name, signature, summary, compute, details = {}) => {
    const operands = parseSignature(signature, 'vector');
    const wide = operands.some(({ type }) => type === 'f64');
    const facts = { timing: wide ? ('add64' as const) : ('valu' as const), purpose, ...details };
    if (typeof compute !== 'function') {
      return defineRow(format, opcode, name, operands, summary, compute, facts);
    }
    const saturating = details.saturating === true ? compute : details.saturating;
    const meaning = { kind: 'lanes', compute, saturating } as const;
    return defineRow(format, opcode, name, operands, summary, meaning, facts);
  };
}

/** Row makers for each encoding, for instructions that have this purpose unless they say. */
export function vectorRows(purpose: Purpose): Record<'vop1' | 'vop2' | 'vop3' | 'vop3p' | 'vopc', VectorRow> {
  return {
    vop1: inFormat('VOP1', purpose),
    vop2: inFormat('VOP2', purpose),
    vop3: inFormat('VOP3', purpose),
    vop3p: inFormat('VOP3P', purpose),
    vopc: inFormat('VOPC', purpose),
  };
}

/** The signature of an operation whose result and `arity` sources share a type. */
export function uniform(type: string, arity: number): string {
  return `${type} =${` ${type}`.repeat(arity)}`;
}

export function work(type: FloatFormat, operations: number): { work: Work } {
  return { work: { type, operations, packed: false } };
}
