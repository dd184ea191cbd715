import type { Lab } from '../format.ts';
import banks from './banks/lab.ts';
import divergence from './divergence/lab.ts';
import half2 from './half2/lab.ts';
import latency from './latency/lab.ts';
import matmul from './matmul/lab.ts';
import memory from './memory/lab.ts';
import occupancy from './occupancy/lab.ts';
import reduction from './reduction/lab.ts';
import scheduler from './scheduler/lab.ts';
import waves from './waves/lab.ts';

/** In the order in which they are taught. */
export const LABS: readonly Lab[] = [
  waves,
  divergence,
  latency,
  occupancy,
  memory,
  banks,
  reduction,
  half2,
  scheduler,
  matmul,
];

/** By its name, in any case, or its number from 1. */
export function findLab(name: string): Lab | undefined {
  return LABS.find((lab, at) => lab.name === name.toLowerCase() || `${at + 1}` === name);
}
