import { describe, expect, it } from 'vitest';
import { labelsOf, reachable } from '../../isa/disassemble.ts';
import { print } from '../../isa/encoding/print.ts';
import { loadProgram } from '../../isa/load.ts';

/** Each `s_nop N` marks a place; gives the marks that the kernel can reach. */
function marksReached(source) {
  const program = loadProgram(source, { name: 'k.s' });
  const texts = reachable(program, program.kernels[0]).map((instruction) => print(instruction));
  return texts.flatMap((text) => /^s_nop (\d+)/.exec(text)?.[1] ?? []).map(Number);
}

const addressOf = (symbol, kind = 'rel32') => `
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, ${symbol}@${kind}@lo+4
  s_addc_u32 s5, s5, ${symbol}@${kind}@hi+12`;

const calling = (setUp) => `
  k: ${setUp}
  s_swappc_b64 s[30:31], s[4:5]
  s_nop 1
  s_endpgm
  .type f,@function
  f: s_nop 2
  s_setpc_b64 s[30:31]
  .type g,@function
  g: s_nop 3
  s_setpc_b64 s[30:31]
  .rodata
  .p2align 6
  .amdhsa_kernel k
    .amdhsa_next_free_vgpr 1
    .amdhsa_next_free_sgpr 32
  .end_amdhsa_kernel
  .data
  .type table,@object
  table: .quad 0, g
  .size table, 16`;

describe('reachable', () => {
  it('follows both ways of a condition, and stops at jumps, traps and the end', () => {
    const source = `
      top: s_cbranch_scc0 a
      s_nop 1
      s_branch top
      s_nop 2
      a: s_cbranch_vccz b
      s_trap 2
      s_nop 3
      b: s_sendmsg sendmsg(MSG_INTERRUPT)
      s_nop 4
      s_endpgm
      s_nop 5
      s_endpgm`;
    expect(marksReached(source)).toEqual([1, 4]);
  });

  it.each([
    ['a call', addressOf('f'), [1, 2]],
    ['a call through the GOT', addressOf('g', 'gotpcrel32'), [1, 3]],
    ['a table of functions', addressOf('table'), [1, 3]],
    ['an absolute address', 's_mov_b32 s4, f@abs32@lo', [1, 2]],
    ['a pointer from outside', 's_load_dwordx2 s[4:5], s[0:1], 0', [1, 2, 3]],
  ])('follows %s', (_, setUp, marks) => {
    expect(marksReached(calling(setUp))).toEqual(marks);
  });
});

it('names branch targets by their labels, and makes up the rest', () => {
  const program = loadProgram('s_branch 1\nmine: s_nop 0\ns_cbranch_scc0 mine\ns_endpgm', {
    name: 'k.s',
  });
  const labelAt = labelsOf(program);
  const { entry } = program.kernels[0];
  expect([4, 8, 12].map((offset) => labelAt(entry + offset))).toEqual(['mine', '.L1', undefined]);
});
