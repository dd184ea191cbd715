// Unedited compiler output against what the same source gave on a real GPU.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fileInMemory } from '../../sim/data/file.ts';
import { readNpy } from '../../sim/data/npy.ts';
import { folderWith, wave64 } from '../support/cli.ts';
import { valuesOf } from '../support/data.ts';

const CORPUS = 'test/fixtures/corpus';
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/**
 * The device library that these were built with has `hsin` give NaN for every finite input: its
 * last `v_cndmask_b32` has its sources the wrong way round. Hardware would give NaN too.
 */
function expectOnlySinesWrong({ expectations }, saved) {
  const out = valuesOf(readNpy(fileInMemory('out', readFileSync(saved('out.npy')))));
  expect(out.map(Number.isNaN)).toEqual(out.map((_, index) => index % 12 === 7));
  expect(expectations).toMatchObject([{ wrong: out.length / 12 }]);
}

async function report(command, kernel, build, ...flags) {
  const saved = folderWith();
  const files = [
    `${CORPUS}/${kernel}`,
    '--code',
    `${CORPUS}/${kernel}/${build}`,
    '--save',
    saved(),
  ];
  const { stdout, stderr } = await wave64([command, ...files, '--json', ...flags]);
  expect(stdout, stderr).not.toBe('');
  const result = JSON.parse(stdout);
  expect(result.findings).toEqual([]);
  expect(result.expectations.length).toBeGreaterThan(0);
  if (kernel === 'half_math') expectOnlySinesWrong(result, saved);
  else expect(result.ok, stderr).toBe(true);
  return result;
}

describe.each(readdirSync(CORPUS))('%s', (kernel) => {
  const builds = readdirSync(`${CORPUS}/${kernel}`).filter((file) => file.startsWith('gfx'));

  test.each(builds)('%s gives the right results, and accounts for every cycle', async (build) => {
    for (const launch of (await report('trace', kernel, build)).launches) {
      const { instructions, waveCycles, waveInstructions, issueCycles, stalls } = launch;
      const costs = instructions.map((row) => row.cycles + sum(Object.values(row.stalls)));
      expect(sum(costs)).toBe(waveCycles);
      expect(issueCycles + sum(Object.values(stalls))).toBe(waveCycles);
      expect(sum(instructions.map((row) => row.count))).toBe(waveInstructions);
    }
  });

  test('gives them without timing too', async () => {
    expect(await report('run', kernel, 'gfx900.hsaco', '--functional')).not.toHaveProperty(
      'cycles',
    );
  });
});
