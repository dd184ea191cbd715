import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { SAMPLES } from '../../kernels/samples/index.ts';
import { withTools } from '../support/tools.ts';

const FOLDER = 'kernels/samples/asm';
const FILES = readdirSync(FOLDER).filter((name) => name.endsWith('.s'));
const textOf = (name) => readFileSync(`${FOLDER}/${name}`, 'utf8');

function complaints(text, target) {
  const flags = ['-triple=amdgcn-amd-amdhsa', `-mcpu=${target}`, '-filetype=null'];
  const { status, stderr } = spawnSync('llvm-mc-19', flags, { input: text, encoding: 'utf8' });
  return status === 0 ? stderr : `status ${status}: ${stderr}`;
}

it.each(FILES)('%s is what some sample runs by default', (name) => {
  expect(SAMPLES.map((sample) => sample.source())).toContain(textOf(name));
});

it('writes each constant into the source', () => {
  for (const sample of SAMPLES) {
    // The number of launches is the one constant that is not the kernel's.
    for (const [name, { max }] of Object.entries(sample.constants)) {
      if (name === 'LAUNCHES') continue;
      expect(sample.source({ defines: { [name]: max } })).toContain(`.set ${name}, ${max} `);
    }
  }
});

it('uses only instructions that the primer explains', () => {
  const primer = readFileSync('docs/primer.md', 'utf8');
  const family = (mnemonic) => mnemonic.replace(/_sdwa$|x\d$/, '').replace(/_u?short$/, '_dword');
  const used = FILES.flatMap((name) => textOf(name).match(/(?<=^ +)(?:s|v|ds|global)_\w+/gm));
  expect([...new Set(used.map(family))].filter((name) => !primer.includes(name))).toEqual([]);
});

withTools('llvm-mc-19')('llvm-mc', () => {
  it.each(FILES)('accepts %s as it stands', (name) => {
    expect(complaints(textOf(name), 'gfx900')).toBe('');
  });

  it.each(SAMPLES)('accepts $name at an odd size on each of its targets', (sample) => {
    for (const target of sample.targets) {
      expect(complaints(sample.source({ size: 7, target }), target), target).toBe('');
    }
  });
});
