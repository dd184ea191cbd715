import type { Format } from '../table/row.ts';
import type { Target } from '../targets.ts';
import type { Layout, Signature } from './layout.ts';
import { bufferLayouts, dataShareLayouts, flatLayouts } from './memory-layouts.ts';
import { scalarLayouts, scalarMemoryLayouts } from './scalar-layouts.ts';
import { vectorLayouts } from './vector-layouts.ts';

const BUILDERS: Readonly<Record<Format, (row: Signature, target: Target) => Layout[]>> = {
  SOP1: scalarLayouts,
  SOP2: scalarLayouts,
  SOPK: scalarLayouts,
  SOPC: scalarLayouts,
  SOPP: scalarLayouts,
  SMEM: scalarMemoryLayouts,
  VOP1: vectorLayouts,
  VOP2: vectorLayouts,
  VOPC: vectorLayouts,
  VOP3: vectorLayouts,
  VOP3P: vectorLayouts,
  DS: dataShareLayouts,
  FLAT: flatLayouts,
  GLOBAL: flatLayouts,
  SCRATCH: flatLayouts,
  MUBUF: bufferLayouts,
};

const built = new Map<Signature, Partial<Record<Target, readonly Layout[]>>>();

/** Every way to write and encode a row, worked out on first use. */
export function layoutsOf(row: Signature, target: Target): readonly Layout[] {
  const byTarget = built.get(row) ?? {};
  built.set(row, byTarget);
  byTarget[target] ??= BUILDERS[row.format](row, target);
  return byTarget[target];
}
