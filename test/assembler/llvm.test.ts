import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { assemble } from '../../isa/assembler/assemble.ts';
import { readElf } from '../../isa/object/elf.ts';
import { readCodeObject } from '../../isa/object/elf-reader.ts';
import { writeCodeObject } from '../../isa/object/elf-writer.ts';
import { folderWith } from '../support/cli.ts';
import { withTools } from '../support/tools.ts';
import { fixture, fixturePath, hex, load } from './support.ts';

const run = (tool, ...args) => execFileSync(tool, args, { encoding: 'utf8' });
const ours = (name) => assemble(fixture(name).toString(), { name });

function theirs(name, path) {
  const flags = ['-triple=amdgcn-amd-amdhsa', '-mcpu=gfx900', '-filetype=obj'];
  run('llvm-mc-19', ...flags, fixturePath(name), '-o', path);
  return readCodeObject(readElf(readFileSync(path), name), undefined);
}

function contents({ sections, relocations, metadata }) {
  const stored = sections.filter(({ kind }) => kind !== 'zeros');
  const places = relocations.map(({ section, offset, type }) => [
    sections[section].name,
    offset,
    type,
  ]);
  return {
    sections: Object.fromEntries(
      stored.map(({ name, kind, alignment, bytes }) => [name, [kind, alignment, hex(bytes)]]),
    ),
    relocations: places.map(String).sort(),
    metadata: JSON.parse(JSON.stringify(metadata)),
  };
}

withTools(
  'llvm-mc-19',
  'ld.lld-19',
  'llvm-objdump-19',
)('against LLVM', () => {
  const corpus = readdirSync(fixturePath('corpus')).map((name) => `corpus/${name}/gfx900.s`);

  it.each(['objects/features.s', 'objects/v5-dwarf5.s', ...corpus])(
    'gives the sections, relocations and metadata of llvm-mc for %s',
    (name) => {
      expect(contents(ours(name))).toEqual(contents(theirs(name, folderWith()('llvm.o'))));
    },
  );

  it.each(['objects/features.s', 'corpus/tables/gfx900.s'])(
    'writes an object of %s that lld links',
    (name) => {
      const path = folderWith();
      writeFileSync(path('ours.o'), writeCodeObject(ours(name)));
      run('ld.lld-19', '-shared', path('ours.o'), '-o', path('ours.hsaco'));
      const describe = ({ kernels }) => kernels.map((kernel) => ({ ...kernel, entry: 0 }));
      expect(describe(load(readFileSync(path('ours.hsaco'))))).toEqual(
        describe(load(fixture(name))),
      );
    },
  );

  it('writes an object that llvm-objdump disassembles as it does its own', () => {
    const path = folderWith();
    const name = 'corpus/calls/gfx900.s';
    theirs(name, path('llvm.o'));
    writeFileSync(path('ours.o'), writeCodeObject(ours(name)));
    const listing = (file) => run('llvm-objdump-19', '-d', path(file)).replace(path(file), '');
    expect(listing('ours.o')).toContain('s_swappc_b64');
    expect(listing('ours.o')).toBe(listing('llvm.o'));
  });
});

const KERNEL_AND_LIBRARY = `
  .file 1 "k.hip"
  .type own,@function
own:
  .loc 1 7
  s_nop 0
  s_endpgm
  .size own, .-own
  .type library,@function
library:
  s_setpc_b64 s[30:31]
  .size library, .-library
`;
const sourceLinesOf = ({ origins }) => [0, 4, 8].map((at) => origins.get(at)?.source?.line);

it('gives no source line to a function that has none', () => {
  expect(sourceLinesOf(load(KERNEL_AND_LIBRARY))).toEqual([7, 7, undefined]);
});

withTools('llvm-mc-19')("in llvm-mc's line table", () => {
  it('a function that has no lines gets none from the one before it', () => {
    const path = folderWith({ 'k.s': KERNEL_AND_LIBRARY });
    const flags = ['-triple=amdgcn-amd-amdhsa', '-mcpu=gfx900', '-filetype=obj'];
    run('llvm-mc-19', ...flags, path('k.s'), '-o', path('k.o'));
    expect(sourceLinesOf(load(readFileSync(path('k.o'))))).toEqual([7, 7, undefined]);
  });
});
