// For writing down inputs and what they should give.

export function listOf(count: number, valueAt: (index: number) => number): number[] {
  return Array.from({ length: count }, (_, index) => valueAt(index));
}

export function zeros(count: number): number[] {
  return listOf(count, () => 0);
}

export function sumOf(count: number, termAt: (index: number) => number): number {
  return listOf(count, termAt).reduce((sum, term) => sum + term, 0);
}

/** `step` applied that many times. */
export function iterate(times: number, step: (x: number) => number, start: number): number {
  let x = start;
  for (let done = 0; done < times; done++) x = step(x);
  return x;
}

export function rotateRight(word: number, bits: number): number {
  return ((word >>> bits) | (word << (32 - bits))) >>> 0;
}

/** One round of the hash that several labs use as their arithmetic. */
export function stir(word: number): number {
  return Math.imul(word ^ (word >>> 7), 9) >>> 0;
}
