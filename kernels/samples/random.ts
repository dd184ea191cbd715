// Seeded inputs. Any element can be had at once, with no state and no list.
import type { Elements } from './data.ts';

/** Seeded 32-bit words, from MurmurHash3's finaliser. Each `stream` gives different ones. */
export function randomWords(seed: number, stream = 0): Elements {
  const mix = (word: number): number => {
    const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  };
  const start = mix(mix(seed) + stream + 1);
  return (index) => mix(start + Math.imul(index, 0x9e3779b9));
}

/** Odd multiples of 1/2048 between -1 and 1: never zero, and exact in half as well as float. */
export function randomFractions(seed: number, stream = 0): Elements {
  const words = randomWords(seed, stream);
  return (index) => (2 * (words(index) >>> 21) - 2047) / 2048;
}
