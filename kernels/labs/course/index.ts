import type { Lab } from '../format.ts';
import waves from './waves/lab.ts';

/** In the order in which they are taught. */
export const LABS: readonly Lab[] = [waves];

/** By its name, in any case, or its number from 1. */
export function findLab(name: string): Lab | undefined {
  return LABS.find((lab, at) => lab.name === name.toLowerCase() || `${at + 1}` === name);
}
