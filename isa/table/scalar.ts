// Shorthand for the rows of the scalar ALU.
import { type Details, defineRow, parseSignature } from './define.ts';
import type { ScalarMeaning, ScalarPorts } from './meaning.ts';
import type { Format, Row } from './row.ts';

export type Compute = ScalarMeaning['compute'];
export type ScalarDetails = Details & Partial<Omit<ScalarMeaning, 'kind' | 'compute'>>;

type ScalarRow = (
  opcode: number,
  name: string,
  signature: string,
  summary: string,
  compute: Compute,
  details?: ScalarDetails,
) => Row;

function inFormat(format: Format): ScalarRow {
  return (opcode, name, signature, summary, compute, details = {}) => {
    const { scc = 'kept', readsScc, readsDestination, exec } = details;
    const meaning = { kind: 'scalar', compute, scc, readsScc, readsDestination, exec } as const;
    const operands = parseSignature(signature, 'scalar');
    return defineRow(format, opcode, name, operands, summary, meaning, {
      timing: 'salu',
      purpose: 'integer',
      ...details,
    });
  };
}

export const sop1 = inFormat('SOP1');
export const sop2 = inFormat('SOP2');
export const sopc = inFormat('SOPC');
export const sopk = inFormat('SOPK');

export const NONZERO: ScalarDetails = { scc: 'nonzero' };
export const OWN: ScalarDetails = { scc: 'own' };
export const MOVES: ScalarDetails = { purpose: 'move' };
export const CONDITIONAL: ScalarDetails = { ...MOVES, readsScc: true, readsDestination: true };
export const ONE = 'b32 = b32';
export const TWO = 'b32 = b32 b32';
export const WIDE_ONE = 'b64 = b64';
export const WIDE_TWO = 'b64 = b64 b64';

export function wide(ports: ScalarPorts, low: number, high: number): number {
  ports.high = high;
  return low;
}

export function flagged(ports: ScalarPorts, result: number, scc: boolean): number {
  ports.scc = scc;
  return result;
}
