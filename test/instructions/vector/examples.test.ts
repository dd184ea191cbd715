// Results that are known outright: the manual's examples, cases from the field, and whole sequences.
import { expect, it } from 'vitest';
import { TARGETS } from '../../../isa/targets.ts';
import { decode, encode, FORMATS, quotient } from './exact.ts';
import { prepare } from './machine.ts';
import { readRegisters } from './model.ts';
import { LANES, randomFloat, seeded } from './random.ts';

/** The special values in the Vega 7nm ISA manual, as operand:result. */
const SPECIAL_VALUES = {
  v_exp_f32: 'ff800000:0 80000000:3f800000 7f800000:7f800000',
  v_log_f32:
    'ff800000:ffc00000 bf800000:ffc00000 80000000:ff800000 0:ff800000 3f800000:0 7f800000:7f800000',
  v_rcp_f32: 'ff800000:80000000 c0000000:bf000000 80000000:ff800000 0:7f800000 7f800000:0',
  v_rsq_f32: 'ff800000:ffc00000 80000000:ff800000 0:7f800000 40800000:3f000000 7f800000:0',
  v_sqrt_f32: 'ff800000:ffc00000 80000000:80000000 0:0 40800000:40000000 7f800000:7f800000',
  v_sin_f32: 'ff800000:ffc00000 ff7fffff:0 80000000:80000000 3e800000:3f800000 7f800000:ffc00000',
  v_cos_f32: 'ff800000:ffc00000 ff7fffff:3f800000 80000000:3f800000 3e800000:0 7f800000:ffc00000',
  v_ffbh_u32: '0:ffffffff 800000ff:0 100000ff:3 ffff:10 1:1f',
  v_ffbl_b32: '0:ffffffff ff000001:0 ff000008:3 ffff0000:10 80000000:1f',
  v_ffbh_i32:
    '0:ffffffff 40000000:1 80000000:1 fffffff:4 ffff0000:10 fffffffe:1f ffffffff:ffffffff',
  v_rcp_f16: 'fc00:8000 c000:b800 8000:fc00 0:7c00 7c00:0',
  v_sqrt_f16: 'fc00:fe00 8000:8000 0:0 4400:4000 7c00:7c00',
  v_rsq_f16: 'fc00:fe00 8000:fc00 0:7c00 4400:3800 7c00:0',
  v_log_f16: 'fc00:fe00 bc00:fe00 8000:fc00 0:fc00 3c00:0 7c00:7c00',
  v_exp_f16: 'fc00:0 8000:3c00 7c00:7c00',
  v_sin_f16: 'fc00:fe00 fbff:0 8000:8000 3400:3c00 7bff:0 7c00:fe00',
  v_cos_f16: 'fc00:fe00 fbff:3c00 8000:3c00 3400:0 7bff:3c00 7c00:fe00',
};

/** An instruction, the sources from v1 on, and the result, in hex. */
const FROM_THE_FIELD = [
  // Rounding through f32 would give 781a.
  ['v_fma_f16 v0, v1, v2, v3', '5bab 4cfd 7701', '7819'],
  ['v_pk_fma_f16 v0, v1, v2, v3', '5bab5bab 4cfd4cfd 77017701', '78197819'],
  // (1 + 2^-12)^2 + 2^-80: rounding through f64 would give 3f801000.
  ['v_fma_f32 v0, v1, v1, v2', '3f800800 17800000', '3f801001'],
  ['v_rcp_f16 v0, v1', '4400', '3400'],
  // 70000.0
  ['v_cvt_pkrtz_f16_f32 v0, v1, 0', '4788b800', '7bff'],
  ['v_cvt_f16_f32 v0, v1', '4788b800', '7c00'],
  ['v_pk_add_f16 v0, v1, 1.0', '40004000', '40004200'],
  ['v_pk_add_f16 v0, v1, 1.0 op_sel_hi:[1,0]', '40004000', '42004200'],
  // 300 squared
  ['v_pk_mul_f16 v0, v1, v1', '5cb05cb0', '7c007c00'],
];

/** v0 on each back end, for each list of sources. */
function resultsOf(text, sourceLists, target) {
  const waves = sourceLists.map((sources) => ({
    vgprs: ['0', ...sources.split(' ')].map((hex) => LANES.map(() => Number.parseInt(hex, 16))),
  }));
  const [run] = prepare([text], target);
  return run(waves).map((after) => after.map(({ vgprs }) => vgprs[0][17].toString(16)));
}

/** As LLVM expands a correctly rounded division of v[0:1] by v[2:3]. */
function division(type) {
  const [n, d, ds, ns, r, e, q] = [0, 2, 4, 6, 8, 10, 12].map((i) =>
    type === 'f32' ? `v${i}` : `v[${i}:${i + 1}]`,
  );
  const refineReciprocal = [`fma ${e}, -${ds}, ${r}, 1.0`, `fma ${r}, ${r}, ${e}, ${r}`];
  const residual = `fma ${e}, -${ds}, ${q}, ${ns}`;
  return [
    `div_scale ${ds}, s[20:21], ${d}, ${d}, ${n}`,
    `div_scale ${ns}, vcc, ${n}, ${d}, ${n}`,
    `rcp ${r}, ${ds}`,
    ...refineReciprocal,
    ...(type === 'f64' ? refineReciprocal : []),
    `mul ${q}, ${ns}, ${r}`,
    ...(type === 'f32' ? [residual, `fma ${q}, ${e}, ${r}, ${q}`] : []),
    residual,
    `div_fmas ${q}, ${e}, ${r}, ${q}`,
    `div_fixup ${q}, ${q}, ${d}, ${n}`,
  ]
    .map((line) => `v_${line.replace(' ', `_${type} `)}`)
    .join('\n');
}

it.each(Object.entries(SPECIAL_VALUES))("%s gives the manual's special values", (name, table) => {
  const [operands, results] = [/\w+(?=:)/g, /(?<=:)\w+/g].map((pattern) => table.match(pattern));
  for (const target of TARGETS) {
    expect(resultsOf(`${name} v0, v1`, operands, target)).toEqual([results, results]);
  }
});

it.each(FROM_THE_FIELD)('%s of %s gives %s', (text, sources, result) => {
  expect(resultsOf(text, [sources], 'gfx900')).toEqual([[result], [result]]);
});

it.each(['f32', 'f64'])('the helpers round every %s quotient correctly', (type) => {
  const random = seeded(type);
  const count = FORMATS[type].width / 32;
  const words = (values, shift) => values.map((bits) => Number(BigInt.asUintN(32, bits >> shift)));
  const waves = Array.from({ length: 128 }, () => {
    const operands = [0, 1].map(() => LANES.map(() => randomFloat(random, type)));
    return { vgprs: operands.flatMap((values) => [words(values, 0n), words(values, 32n)]) };
  });
  const [run] = prepare([division(type)], 'gfx900');
  const wrong = run(waves)
    .flat()
    .flatMap(({ vgprs }) =>
      LANES.flatMap((lane) => {
        const [n, d, got] = [0, 2, 12].map((first) =>
          decode(type, readRegisters(vgprs, first, count, lane)),
        );
        const want = decode(type, encode(type, quotient(n, d)));
        return Object.is(got, want) ? [] : [`${n} / ${d} gave ${got}, not ${want}`];
      }),
    );
  expect(wrong.slice(0, 5)).toEqual([]);
});
