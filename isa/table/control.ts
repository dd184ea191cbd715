// Branches, calls, waits, and the instructions that set a wave's state.
import { action, type Details, defineRow, GFX9, operand, parseSignature } from './define.ts';
import type { BranchCondition, WaveAction } from './meaning.ts';
import type { Format, Row, TimingClass } from './row.ts';

function control(
  format: Format,
  opcode: number,
  name: string,
  signature: string,
  summary: string,
  what: WaveAction,
  timing: TimingClass,
  details: Details = {},
): Row {
  const operands = parseSignature(signature, 'scalar');
  return defineRow(format, opcode, name, operands, summary, action(what), { timing, purpose: 'control', ...details });
}

function branch(opcode: number, condition: BranchCondition, when: string): Row {
  const name = condition === 'always' ? 's_branch' : `s_cbranch_${condition}`;
  const meaning = { kind: 'branch', condition } as const;
  return defineRow('SOPP', opcode, name, [operand('src0', 'label')], `goes to the label${when}`, meaning, {
    timing: 'branch',
    purpose: 'control',
  });
}

const IMMEDIATE = '= b32:uimm16';
const MOVES: Details = { purpose: 'move' };

export const CONTROL_ROWS = [
  branch(2, 'always', ''),
  branch(4, 'scc0', ' if SCC is 0'),
  branch(5, 'scc1', ' if SCC is 1'),
  branch(6, 'vccz', ' if VCC is 0'),
  branch(7, 'vccnz', ' if VCC is not 0'),
  branch(8, 'execz', ' if no lane is live'),
  branch(9, 'execnz', ' if any lane is live'),
  control('SOP1', 28, 's_getpc_b64', 'b64 =', 'the address of the next instruction', 'getPc', 'salu'),
  control('SOP1', 29, 's_setpc_b64', '= b64:sgpr', 'jumps to the address a', 'setPc', 'branch'),
  control('SOP1', 30, 's_swappc_b64', 'b64 = b64', 'calls the address a; gives the return address', 'swapPc', 'branch'),
  control('SOPK', 21, 's_call_b64', 'b64 = b32:label', 'calls the label; gives the return address', 'call', 'branch', {
    targets: GFX9,
  }),

  control('SOPP', 0, 's_nop', IMMEDIATE, 'waits a + 1 issue slots', 'none', 'nop'),
  control('SOPP', 1, 's_endpgm', IMMEDIATE, 'ends the wave', 'end', 'end'),
  control('SOPP', 10, 's_barrier', '=', 'waits for the other waves of the group', 'barrier', 'barrier'),
  control(
    'SOPP',
    12,
    's_waitcnt',
    '= b32:waitcnt',
    'waits until at most that many memory operations are in flight',
    'none',
    'waitcnt',
  ),
  control('SOPP', 14, 's_sleep', IMMEDIATE, 'waits about 64a cycles', 'none', 'sleep'),
  control('SOPP', 15, 's_setprio', IMMEDIATE, "sets the wave's priority, from 0 to 3", 'setPriority', 'internal'),
  control('SOPP', 18, 's_trap', IMMEDIATE, 'stops the kernel with a fault', 'trap', 'internal'),
  control('SOPP', 19, 's_icache_inv', '=', 'empties the instruction cache', 'invalidateInstructionCache', 'internal'),

  control('SOPK', 17, 's_getreg_b32', 'b32 = b32:hwreg', 'a field of a hardware register', 'getRegister', 'salu'),
  control(
    'SOPK',
    18,
    's_setreg_b32',
    '= b32:hwreg b32:sgpr',
    'writes b to a field of a hardware register',
    'setRegister',
    'saluDouble',
  ),
  control(
    'SOPK',
    20,
    's_setreg_imm32_b32',
    '= b32:hwreg b32:literal',
    'writes b to a field of a hardware register',
    'setRegister',
    'saluDouble',
  ),

  control('SOP1', 42, 's_movrels_b32', 'b32 = b32:sgpr', 'the register M0 past a', 'readRelativeSgpr', 'salu', MOVES),
  control('SOP1', 43, 's_movrels_b64', 'b64 = b64:sgpr', 'the registers M0 past a', 'readRelativeSgpr', 'salu', MOVES),
  control(
    'SOP1',
    44,
    's_movreld_b32',
    'b32 = b32',
    'writes a to the register M0 past the destination',
    'writeRelativeSgpr',
    'salu',
    MOVES,
  ),
  control(
    'SOP1',
    45,
    's_movreld_b64',
    'b64 = b64',
    'writes a to the registers M0 past the destination',
    'writeRelativeSgpr',
    'salu',
    MOVES,
  ),
  control(
    'SOPC',
    17,
    's_set_gpr_idx_on',
    '= b32 b32:gprIndexMode',
    'adds a to the chosen VGPR operands of what follows',
    'indexOn',
    'salu',
  ),
  control('SOPP', 28, 's_set_gpr_idx_off', '=', 'ends VGPR indexing', 'indexOff', 'salu'),
  control(
    'SOPP',
    29,
    's_set_gpr_idx_mode',
    '= b32:gprIndexMode',
    'chooses the operands that are indexed',
    'indexMode',
    'salu',
  ),
  control('SOP1', 50, 's_set_gpr_idx_idx', '= b32', 'sets the VGPR index to a', 'indexValue', 'salu'),
];
