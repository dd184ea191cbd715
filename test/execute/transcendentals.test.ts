// The SIMD series against the plain back end, which test/instructions checks against exact values.
import { describe, expect, it } from 'vitest';
import { BACK_ENDS, runAssembly } from '../support/gpu.ts';

const COUNT = 65_536;

/** Neighbouring inputs share a wave, so that few waves are handed back for one unusual lane. */
function resultsOf(instruction, step, mode, backEnd) {
  const source = `s_load_dwordx2 s[8:9], s[0:1], 0
    s_setreg_imm32_b32 hwreg(HW_REG_MODE), ${mode}
    s_mov_b32 s10, ${step}
    v_lshl_add_u32 v0, s2, 8, v0
    v_mul_lo_u32 v1, v0, s10
    ${instruction} v1, v1
    v_lshlrev_b32 v0, 2, v0
    s_waitcnt lgkmcnt(0)
    global_store_dword v0, v1, s[8:9]
    s_endpgm`;
  const buffers = { out: new Uint32Array(COUNT) };
  return runAssembly(source, { backEnd, grid: COUNT / 256, block: 256, buffers, sink: {} }).buffers
    .out;
}

describe.each([
  ['every half', 'f16', 1],
  ['singles of every size', 'f32', 65_537],
  ['singles with short fractions', 'f32', 65_536],
])('on %s, both back ends agree', (_, format, step) => {
  it.each(['exp', 'log', 'sin', 'cos', 'rsq'])('on %s', (name) => {
    for (const mode of [0x3f0, 0x300]) {
      const [plain, simd] = BACK_ENDS.map((backEnd) =>
        resultsOf(`v_${name}_${format}`, step, mode, backEnd),
      );
      expect(new Set(plain).size).toBeGreaterThan(1000);
      expect(simd.findIndex((bits, index) => bits !== plain[index])).toBe(-1);
    }
  });
});
