import { randomWords } from '../../kernels/samples/random.ts';

/** A weight, and what to make if it is chosen. */
export type Choice<T> = readonly [number, () => T];

export class Random {
  private readonly words: (index: number) => number;
  private drawn = 0;

  constructor(seed: number) {
    this.words = randomWords(seed);
  }

  below(limit: number): number {
    return Math.floor((this.words(this.drawn++) / 2 ** 32) * limit);
  }

  chance(probability: number): boolean {
    return this.below(1000) < probability * 1000;
  }

  bits(count: number): bigint {
    return BigInt.asUintN(
      count,
      (BigInt(this.below(2 ** 32)) << 32n) | BigInt(this.below(2 ** 32)),
    );
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  choose<T>(choices: readonly Choice<T>[]): T {
    let left = this.below(choices.reduce((sum, [weight]) => sum + weight, 0));
    for (const [weight, make] of choices) {
      left -= weight;
      if (left < 0) return make();
    }
    throw new Error('nothing to choose from');
  }
}
