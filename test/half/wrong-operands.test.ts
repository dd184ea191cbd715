// Every function and argument position, with each kind of wrong operand, beside a call that is right.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { loadProgram } from '../../isa/load.ts';
import { ARGUMENT_NAMES, allIntrinsics, parametersOf } from '../../kernels/half/catalogue.ts';
import { builtinInclude } from '../../kernels/half/includes.ts';
import { folderWith } from '../support/cli.ts';
import { api, LOWERED } from './support.ts';

const { Half, Half2 } = api;
const ofHalves = allIntrinsics().filter(({ inputs }) => inputs[0].startsWith('f16'));

const VALUES = {
  half: Half.from(1),
  half2: Half2.from(1, 2),
  buffer: new Uint16Array(2),
  lookalike: { bits: 0x3c00, value: 1, x: Half.from(1), y: Half.from(2) },
  number: 1.5,
};

/** Names of VALUES: the right arguments, and each way to make one of them wrong. */
function callsOf({ inputs }) {
  const right = inputs.map((type) => (type === 'f16' ? 'half' : 'half2'));
  const wrong = right.flatMap((good, position) =>
    Object.keys(VALUES)
      .filter((value) => value !== good)
      .map((value) => ({ position, args: right.with(position, value) })),
  );
  return { right, wrong };
}

it('TypeScript refuses each wrong call, and no right one', () => {
  const root = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
  const lines = [
    `import * as api from ${JSON.stringify(root('kernels/half/index.ts'))};`,
    'const half = api.Half.from(1), half2 = api.Half2.from(1, 2), buffer = new Uint16Array(2);',
    'const lookalike = { bits: 0x3c00, value: 1, x: half, y: half }, number = 1.5;',
  ];
  const expected = [];
  for (const intrinsic of ofHalves) {
    const { right, wrong } = callsOf(intrinsic);
    lines.push(`api.${intrinsic.name}(${right});`);
    for (const { position, args } of wrong) {
      const column = `api.${intrinsic.name}(${[...args.slice(0, position), '']}`.length + 1;
      expected.push(`${lines.push(`api.${intrinsic.name}(${args});`)},${column}`);
    }
  }
  const compilerOptions = {
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    types: [],
  };
  const path = folderWith({ 'calls.ts': lines.join('\n'), 'tsconfig.json': { compilerOptions } });
  const compiler = [root('node_modules/typescript/bin/tsc'), '-p', path(), '--pretty', 'false'];
  const { stdout } = spawnSync(process.execPath, compiler, {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  expect([...stdout.matchAll(/\((\d+,\d+)\): error/g)].map(([, place]) => place)).toEqual(expected);
});

it.each(ofHalves)('$name throws a TypeError from JavaScript', (intrinsic) => {
  const { name } = intrinsic;
  const call = (args) => () => api[name](...args.map((value) => VALUES[value]));
  const { right, wrong } = callsOf(intrinsic);
  expect(call(right)).not.toThrow();
  expect(call(right.slice(1))).toThrow('not undefined');
  for (const { position, args } of wrong) {
    expect(call(args)).toThrow(TypeError);
    expect(call(args)).toThrow(`${name}: argument ${ARGUMENT_NAMES[position]} must be a Half`);
  }
});

describe.each(LOWERED)('in assembly for %s', (target) => {
  function problemsOf(calls, scratch = '.set fp16_scratch, 20') {
    const source = ['.include "wave64/fp16.inc"', scratch, ...calls, 's_endpgm'].join('\n');
    try {
      loadProgram(source, { name: 'user.s', target, include: builtinInclude });
      return [];
    } catch (error) {
      return error.diagnostics;
    }
  }

  it.each(ofHalves)('$name names itself and the argument, at the line of the call', (intrinsic) => {
    const { name } = intrinsic;
    const parameters = parametersOf(intrinsic);
    const right = parameters.map((_, i) => `v${i}`);
    const wrong = parameters.flatMap((parameter, position) =>
      ['v[8:9]', 's[0:1]', 'nowhere'].map((operand) => ({
        parameter,
        call: `${name} ${right.with(position, operand).join(', ')}`,
      })),
    );
    const problems = problemsOf([`${name} ${right.join(', ')}`, ...wrong.map(({ call }) => call)]);
    expect(problems.filter(({ line }) => line < 4)).toEqual([]);
    wrong.forEach(({ parameter, call }, i) => {
      const { file, message } = problems.find(({ line }) => line === i + 4) ?? {};
      expect(file, call).toBe('user.s');
      expect(message, call).toContain(name);
      expect(message, call).toMatch(new RegExp(`argument ${parameter}\\b`));
    });
  });

  it('refuses a number as a half2, which would fill the low half alone', () => {
    const [{ line, message }] = problemsOf(['__hadd v0, 1.0, v1', '__hadd2 v0, v1, 1.0']);
    expect(line).toBe(4);
    expect(message).toContain('__hadd2: argument b must be a register that holds a half2');
  });

  it('asks for scratch registers only where they are needed', () => {
    const problems = problemsOf(['__hadd2 v0, v1, v2', '__hdiv v0, v1, v2'], '');
    expect(problems).toMatchObject([
      { line: 4, message: expect.stringContaining('needs 4 scratch VGPRs') },
    ]);
  });
});
