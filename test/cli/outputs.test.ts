import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith, wave64 } from '../support/cli.ts';

const FILES = {
  'kernel.s': '.include "end.inc"\n',
  'end.inc': 's_endpgm\n',
  'x.csv': '1\n2\n',
  'board.json': { name: 'mine', extends: 'vega64' },
  'policy.mjs': 'export default (ready) => ready[0];\n',
  'launch.json': {
    code: 'kernel.s',
    buffers: { x: { type: 'f32', file: 'x.csv' } },
    launches: [{ grid: 1, block: 64, args: ['x'] }],
  },
};

test.each([
  'trace DIR/launch.json --html DIR/kernel.s',
  'trace DIR/launch.json --save-trace DIR/end.inc',
  'trace DIR/launch.json --csv DIR/x.csv',
  'trace DIR/kernel.s --arg x=f32:DIR/x.csv --csv DIR/x.csv',
  'trace DIR/launch.json --device DIR/board.json --perfetto DIR/board.json',
  'trace DIR/launch.json --scheduler DIR/policy.mjs --html DIR/policy.mjs',
  'compare DIR/launch.json --set cus=1,2 --html DIR/kernel.s',
  'sweep DIR/launch.json --set cus=1,2 --out DIR/x.csv',
  'asm DIR/kernel.s -o DIR/kernel.s',
  'asm DIR/kernel.s -o DIR/end.inc',
])('%s leaves the input as it was', async (line) => {
  const folder = folderWith(FILES)();
  const words = line.split(' ').map((word) => word.replace('DIR', folder));
  const before = readFileSync(words.at(-1));
  const { status, stderr } = await wave64(words);
  expect([status, stderr]).toEqual([2, expect.stringContaining('the same file as an input')]);
  expect(readFileSync(words.at(-1))).toEqual(before);
});

test('an output that ends in a slash is refused before the run', async () => {
  const path = folderWith(FILES);
  const { status, stderr } = await wave64(['trace', path('launch.json'), '--html', path('new/')]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('it is a folder')]);
  expect(existsSync(path('new'))).toBe(false);
});
