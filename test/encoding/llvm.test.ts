import { expect, it } from 'vitest';
import { TARGETS } from '../../isa/targets.ts';
import { withTools } from '../support/tools.ts';
import { differences } from './differences.ts';

// For a long run: WAVE64_STATEMENTS=150 WAVE64_SEED=7 npx vitest run test/encoding/llvm
const STATEMENTS_A_ROW = Number(process.env.WAVE64_STATEMENTS ?? 2);
const SEED = Number(process.env.WAVE64_SEED ?? 1);

withTools('llvm-mc-19')('against llvm-mc', () => {
  it.each(TARGETS)(
    'accepts, encodes and prints random %s instructions alike',
    (target) => {
      const { statements, accepted, found } = differences(target, SEED, STATEMENTS_A_ROW);
      expect(found).toEqual([]);
      expect(accepted / statements).toBeGreaterThan(0.3);
      expect(accepted / statements).toBeLessThan(0.7);
    },
    120_000 * STATEMENTS_A_ROW,
  );
});
