import { expect, test } from 'vitest';
import { folderWith, wave64 } from '../support/cli.ts';

const run = (scheduler) =>
  wave64([...'run fma-float --size 2048 --set cus=1 --json --scheduler'.split(' '), scheduler]);

test('a scheduler in a file decides as the built-in one that it copies', async () => {
  const at = folderWith({
    'robin.mjs': `export default (ready, { last }) => {
      const bySlot = [...ready].sort((a, b) => a.slot - b.slot);
      return bySlot.find((wave) => wave.slot > last?.slot) ?? bySlot[0];
    };`,
  });
  const lifetimes = async (name) => JSON.parse((await run(name)).stdout).launches[0].waveCycles;
  const builtin = await lifetimes('Round-Robin');
  expect(await lifetimes(at('robin.mjs'))).toBe(builtin);
  expect(await lifetimes('oldest')).not.toBe(builtin);
});

test.each([
  ['missing.mjs', 'there is no such file'],
  ['broken.mjs', 'cannot load the scheduler'],
  ['nothing.mjs', 'default export must be a function'],
  ['index.mjs', 'the scheduler returned 0 at cycle'],
])('%s is refused', async (file, message) => {
  const at = folderWith({
    'broken.mjs': 'export default (',
    'nothing.mjs': 'export const pick = 1;',
    'index.mjs': 'export default () => 0;',
  });
  expect(await run(at(file))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a misspelt name gets a suggestion', async () => {
  expect((await run('gready')).stderr).toContain('did you mean greedy?');
});
