import { describe, expect, it } from 'vitest';
import { decode } from '../../isa/encoding/decode.ts';
import { print } from '../../isa/encoding/print.ts';
import { TARGETS } from '../../isa/targets.ts';
import { randomSource } from './generate.ts';
import { attempt, decodeHex, fromHex, textOf } from './support.ts';

const decoded = (line, target = 'gfx900') => decodeHex(attempt(line, target).hex, target);
const vgpr = (index, count = 1) => ({ kind: 'vgpr', index, count });
const sgpr = (index, count = 1) => ({ kind: 'sgpr', index, count });

describe('what the executor sees', () => {
  it.each([
    ['v_add_f32 v0, -1, v1', 0xffffffff, 0],
    ['v_add_f32 v0, 0.15915494, v1', 0x3e22f983, 0],
    ['v_add_f16 v0, 1.0, v1', 0x3c00, 0],
    ['v_pk_add_f16 v0, -2.0, v1', 0xc000, 0],
    ['v_pk_add_f16 v0, -1, v1', 0xffffffff, 0],
    ['v_pk_add_u16 v0, 2.0, v1', 0x40000000, 0],
    ['v_ceil_f64 v[0:1], 0.15915494309189532', 0x6dc9c882, 0x3fc45f30],
    ['v_ceil_f64 v[0:1], 1.5', 0, 0x3ff80000],
    ['s_mov_b64 s[0:1], -2', 0xfffffffe, 0xffffffff],
    ['s_mov_b64 s[0:1], 0x80000000', 0x80000000, 0],
    ['v_cmp_lt_i64 vcc, 0x80000000, v[0:1]', 0x80000000, 0xffffffff],
    ['s_movk_i32 s0, -2', 0xfffe, 0],
  ])('the constant of %s', (line, low, high) => {
    expect(decoded(line).operands.src0).toMatchObject({ kind: 'constant', low, high });
  });

  it('the VCC that a short form implies', () => {
    expect(decoded('v_addc_co_u32 v0, vcc, v1, v2, vcc').operands).toEqual({
      dst: vgpr(0),
      carry: sgpr(106, 2),
      src0: vgpr(1),
      src1: vgpr(2),
      src2: sgpr(106, 2),
    });
  });

  it.each([
    ['v_fma_f32 v0, -v1, |v2|, -|v3| clamp div:2', { neg: 5, abs: 6, clamp: true, omod: 3 }],
    ['v_add_i16 v0, v1, v2 op_sel:[0,1,1]', { opSel: 0b1010 }],
    ['v_pk_add_f16 v0, v1, v2 neg_hi:[0,1]', { opSel: 0, opSelHi: 3, neg: 0, abs: 2 }],
    ['v_mad_mix_f32 v0, |v1|, -v2, v3 op_sel_hi:[0,0,1]', { opSelHi: 4, abs: 1, neg: 2 }],
    ['v_add_u32 v0, v1, sext(v2)', { sext: 2, neg: 0 }],
    ['ds_read2_b32 v[0:1], v2 offset0:3 offset1:200', { offset: 3, offset1: 200 }],
    ['global_load_dword v0, v[0:1], off offset:-8 slc', { offset: -8, slc: true, glc: false }],
    ['s_load_dword s0, s[0:1], -4', { offset: -4 }],
  ])('the modifiers of %s', (line, modifiers) => {
    expect(decoded(line).modifiers).toMatchObject(modifiers);
  });

  it('SDWA and DPP', () => {
    expect(
      decoded('v_add_u32 v0, s1, v2 dst_sel:WORD_1 dst_unused:UNUSED_SEXT src1_sel:BYTE_2'),
    ).toMatchObject({
      form: 'sdwa',
      operands: { src0: sgpr(1) },
      sdwa: { dstSelect: 5, dstUnused: 'sext', src0Select: 6, src1Select: 2 },
    });
    expect(decoded('v_mov_b32 v0, v1 row_shr:2 bank_mask:3 bound_ctrl:0').dpp).toEqual({
      control: 0x112,
      rowMask: 15,
      bankMask: 3,
      boundControl: true,
    });
  });

  it.each([
    ['global_atomic_add v1, v2, s[4:5]', { address: vgpr(1), data0: vgpr(2), base: sgpr(4, 2) }],
    ['flat_atomic_add v0, v[2:3], v4 glc', { dst: vgpr(0), address: vgpr(2, 2), data0: vgpr(4) }],
    ['scratch_load_dword v0, off, s1', { dst: vgpr(0), base: sgpr(1) }],
    ['s_load_dword s0, s[2:3], 16', { dst: sgpr(0), base: sgpr(2, 2) }],
    [
      'buffer_atomic_cmpswap v[2:3], off, s[4:7], s0 glc',
      { dst: vgpr(2), data0: vgpr(2, 2), base: sgpr(4, 4), offset: sgpr(0) },
    ],
  ])('the operands of %s', (line, operands) => {
    expect(decoded(line).operands).toEqual(operands);
  });
});

describe('what cannot run', () => {
  it.each([
    ['a VGPR pair past v255', 'ff0080d200010100', 8, /v_add_f64 has an operand/],
    ['an odd SGPR pair', '800181be', 4, /s_mov_b64 has an operand/],
    ['a reserved operand number', 'd102007e', 4, /v_mov_b32 has an operand/],
    ['a literal in VOP3', '000001d1ff000200', 8, /v_add_f32 has an operand/],
    ['neg on an integer', '000013d101050220', 8, /v_and_b32 has an operand or a modifier/],
    ['a reserved DPP control', 'fa02007e010001ff', 8, /v_mov_b32 has an operand/],
    ['lds_direct', 'fe02007e', 4, /src_lds_direct is not modelled/],
    ['a message', '010090bf', 4, /s_sendmsg is not modelled \(messages\)/],
    ['an image', '000180f000000000', 8, /image_sample is not modelled/],
    ['an export', '0f0000c400000000', 8, /exp is not modelled/],
    ["another target's opcode", '0040a3d301050e1c', 8, /on gfx906 it is v_dot2_f32_f16/],
    ['no format', 'ffffffff', 4, /0xffffffff is not a gfx900 instruction/],
    ['a missing literal', 'ff02007e', 4, /ends in the middle/],
    ['half a dword', '0000', 2, /ends in the middle/],
  ])('%s', (_, hex, size, reason) => {
    const instruction = decodeHex(hex);
    expect(instruction.row).toBeUndefined();
    expect(instruction).toMatchObject({ size, reason: expect.stringMatching(reason) });
  });

  it('prints as text if it has any, and else as data', () => {
    expect(textOf('010090bf')).toBe('s_sendmsg sendmsg(MSG_INTERRUPT)');
    expect(textOf('0f0000c400000000')).toMatch(/^\.long 0xc400000f, 0x00000000 ; exp is not/);
  });

  it.each([-4, 4, 1e9, Number.NaN])('the address %d', (address) => {
    expect(decode(fromHex('000081bf'), address, 'gfx900').reason).toBe('there is no code here');
  });
});

it('ignores the fields that an instruction does not use, as older compilers filled them', () => {
  expect(textOf('f902007e01060606')).toBe(textOf('f902007e01060600'));
  expect(textOf('00008fd301050218')).toBe('v_pk_add_f16 v0, v1, v2');
});

it('prints a branch with its label', () => {
  const branch = decode(fromHex('000080bffeff82bf'), 4, 'gfx900');
  expect(print(branch)).toBe('s_branch 65534');
  expect(print(branch, (address) => (address === 0 ? 'top' : undefined))).toBe('s_branch top');
});

it.each(TARGETS)('gives only registers that exist for random %s bytes', (target) => {
  const random = randomSource(11);
  const limits = { vgpr: 256, sgpr: 128, special: 256 };
  const wrong = [];
  let decodable = 0;
  for (let round = 0; round < 5000; round++) {
    const bytes = Uint8Array.from({ length: 8 }, () => (random.chance(30) ? 0 : random.below(256)));
    const instruction = decode(bytes, 0, target);
    const text = print(instruction);
    if (instruction.row) decodable++;
    const outside = Object.values(instruction.operands ?? {}).some(
      ({ kind, index, count }) => index + count > limits[kind],
    );
    if (outside || /undefined|NaN/.test(text) || ![4, 8].includes(instruction.size))
      wrong.push(text);
  }
  expect(wrong).toEqual([]);
  expect(decodable).toBeGreaterThan(1000);
});
