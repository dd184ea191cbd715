// Shorthand for writing rows.
import { TARGETS, type Target } from '../targets.ts';
import type { Meaning, WaveAction, WaveMeaning } from './meaning.ts';
import type { Format, OperandKind, OperandSpec, Row, Slot, TimingClass, Unit, ValueType } from './row.ts';

export const GFX8: readonly Target[] = ['gfx803'];
export const GFX9: readonly Target[] = ['gfx900', 'gfx906'];
export const GFX900: readonly Target[] = ['gfx900'];
export const GFX906: readonly Target[] = ['gfx906'];

/** What a row says only where it differs from its family. */
export type Details = Partial<Pick<Row, 'targets' | 'traits' | 'timing' | 'purpose' | 'work'>>;

const SCALAR_UNITS: Partial<Record<TimingClass, Unit>> = {
  salu: 'salu',
  saluDouble: 'salu',
  branch: 'branch',
  smem: 'smem',
  clock: 'smem',
  lds: 'lds',
  vmem: 'vmem',
};

export function defineRow(
  format: Format,
  opcode: number,
  name: string,
  operands: readonly OperandSpec[],
  summary: string,
  meaning: Meaning,
  details: Details & Pick<Row, 'timing' | 'purpose'>,
): Row {
  const { timing, purpose, work, targets = TARGETS, traits = [] } = details;
  const unit = format.startsWith('VOP') ? 'valu' : (SCALAR_UNITS[timing] ?? 'internal');
  return { name, format, opcode, targets, operands, traits, unit, timing, purpose, work, summary, meaning };
}

export function operand(slot: Slot, kind: OperandKind, type: ValueType = 'b32'): OperandSpec {
  return { slot, kind, type };
}

export function action(name: WaveAction): WaveMeaning {
  return { kind: 'wave', action: name };
}

const SOURCE_SLOTS = ['src0', 'src1', 'src2'] as const;

function parseOperand(slot: Slot, text: string, usual: OperandKind): OperandSpec {
  if (text === 'mask') return operand(slot, 'sgpr', 'b64');
  const [type, kind = usual] = text.split(':');
  return operand(slot, kind as OperandKind, type as ValueType);
}

const signatures = new Map<string, readonly OperandSpec[]>();

/**
 * Reads a signature such as `u32 mask = u32 u32 mask`: the destination and any carry, then the
 * sources. `mask` is a bit for each lane, and `TYPE:KIND` overrides the usual kind.
 */
export function parseSignature(signature: string, unit: 'vector' | 'scalar'): readonly OperandSpec[] {
  const key = unit + signature;
  const known = signatures.get(key);
  if (known) return known;
  const [results, sources] = signature.split('=').map((side) => side.split(' ').filter(Boolean));
  const resultKind = unit === 'vector' ? 'vgpr' : 'sgpr';
  const sourceKind = unit === 'vector' ? 'any' : 'scalar';
  const operands = [
    ...results.map((text, i) => parseOperand(i === 0 ? 'dst' : 'carry', text, resultKind)),
    ...sources.map((text, i) => parseOperand(SOURCE_SLOTS[i], text, sourceKind)),
  ];
  signatures.set(key, operands);
  return operands;
}
