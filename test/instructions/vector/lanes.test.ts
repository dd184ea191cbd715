// The instructions that move data between lanes or registers, and so have no lanewise oracle.
import { describe, expect, it } from 'vitest';
import { findRow } from '../../../isa/table/index.ts';
import { TARGETS } from '../../../isa/targets.ts';
import { prepare } from './machine.ts';
import { NOT_LANEWISE } from './oracles/index.ts';
import { LANES, seeded, VGPRS } from './random.ts';

/** Copies one VGPR of the state before to another of the state after, in the live lanes. */
function move(after, to, before, from) {
  for (const lane of LANES) {
    if ((before.exec >> BigInt(lane)) & 1n) after.vgprs[to][lane] = before.vgprs[from][lane];
  }
}

/** `s20` is the low word of `mask`, and `s22` that of `scalar`. */
function setS20(after, word) {
  after.mask = ((after.mask >> 32n) << 32n) | BigInt(word);
}

const selected = ({ scalar }) => Number(scalar & 63n);
const firstLive = ({ exec }) => LANES.find((lane) => (exec >> BigInt(lane)) & 1n) ?? 0;

/** An instruction, and what it changes. M0 is 3. */
const CASES = [
  ['v_nop', () => {}],
  [
    'v_readfirstlane_b32 s20, v4',
    (after, before) => setS20(after, before.vgprs[4][firstLive(before)]),
  ],
  [
    'v_readlane_b32 s20, v4, s22',
    (after, before) => setS20(after, before.vgprs[4][selected(before)]),
  ],
  ['v_readlane_b32 s20, v4, 63', (after, before) => setS20(after, before.vgprs[4][63])],
  ['v_readlane_b32 s20, v4, m0', (after, before) => setS20(after, before.vgprs[4][3])],
  [
    'v_writelane_b32 v4, -2, s22',
    (after, before) => after.vgprs[4].set([2 ** 32 - 2], selected(before)),
  ],
  [
    'v_writelane_b32 v4, s20, 40',
    (after, before) => after.vgprs[4].set([Number(before.mask % 2n ** 32n)], 40),
  ],
  ['v_swap_b32 v4, v9', (after, before) => [move(after, 4, before, 9), move(after, 9, before, 4)]],
  ['v_swap_b32 v4, v4', () => {}],
  ...['', '_e64'].flatMap((form) => [
    [`v_movreld_b32${form} v8, v2`, (after, before) => move(after, 11, before, 2)],
    [`v_movrels_b32${form} v8, v2`, (after, before) => move(after, 8, before, 5)],
    [`v_movrelsd_b32${form} v8, v2`, (after, before) => move(after, 11, before, 5)],
  ]),
].map(([text, change]) => ({ text, change, name: text.split(' ')[0].replace('_e64', '') }));

const random = seeded('lanes');
const WAVES = [
  0n,
  1n << 63n,
  1n << 32n,
  2n ** 64n - 1n,
  random.bits(64),
  random.bits(59) << 5n,
].map((exec) => ({
  vgprs: Array.from({ length: VGPRS }, () => Uint32Array.from(LANES, random.word)),
  exec,
  vcc: random.bits(64),
  mask: random.bits(64),
  scalar: random.bits(64),
}));

it('has a case for each instruction that has no oracle', () => {
  expect(new Set(CASES.map(({ name }) => name))).toEqual(new Set(NOT_LANEWISE));
});

describe.each(TARGETS)('%s', (target) => {
  it.each(CASES.filter(({ name }) => findRow(name, target)))('$text', ({ text, change }) => {
    const wanted = structuredClone(WAVES);
    for (const [i, wave] of WAVES.entries()) change(wanted[i], wave);
    const [run] = prepare([`s_mov_b32 m0, 3\ns_nop 0\n${text}`], target);
    for (const after of run(WAVES)) expect(after).toEqual(wanted);
  });
});
