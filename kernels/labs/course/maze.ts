// A table whose entries are indices into itself, so that no load can start before the last ends.
import type { Random } from '../random.ts';
import { listOf } from './lists.ts';

/** Each row of 64 leads to one other row, so that a wave's loads stay coalesced. */
export function maze(rows: number, random: Random): number[] {
  const lanes = listOf(64, (lane) => lane);
  return random.shuffle(listOf(rows, (row) => row)).flatMap((row) => {
    const twist = random.int(0, 15) << 2;
    return lanes.map((lane) => 64 * row + (lane ^ twist));
  });
}
