import { describe, expect, it } from 'vitest';
import { allIntrinsics, findIntrinsic } from '../../kernels/half/catalogue.ts';
import { api, differences, EVERY_HALF, reference, VECTORS, worstError } from './support.ts';

const { Half, Half2 } = api;

describe('wave64/half', () => {
  it('exports each intrinsic under its own name, and the two types', () => {
    const names = allIntrinsics().map(({ name }) => name);
    expect(Object.keys(api).sort()).toEqual([...names, 'Half', 'Half2'].sort());
    for (const { name, inputs } of allIntrinsics()) {
      expect([api[name].name, api[name].length]).toEqual([name, inputs.length]);
    }
  });

  it.each(VECTORS)('%s gives the bits that an H100 gave', (name, rows, results) => {
    const intrinsic = findIntrinsic(name);
    expect(differences(intrinsic, rows, reference(intrinsic, rows), results)).toEqual([]);
  });

  it.each(allIntrinsics().filter(({ approximate, scalar }) => approximate && !scalar))(
    '$name is correctly rounded for every half',
    (intrinsic) => {
      expect(worstError(intrinsic.name, reference(intrinsic, EVERY_HALF))).toBeLessThanOrEqual(0.5);
    },
  );

  it('turns every half into a number and back, and rounds each midpoint to the even neighbour', () => {
    const wrong = [];
    for (let bits = 0; bits < 0x7bff; bits++) {
      const [low, high] = [bits, bits + 1].map((each) => Half.fromBits(each).value);
      const middle = (low + high) / 2;
      const tried = [low, middle * (1 - 2 ** -50), middle, middle * (1 + 2 ** -50), -low];
      const want = [bits, bits, bits + (bits & 1), bits + 1, bits | 0x8000];
      if (tried.some((value, i) => Half.from(value).bits !== want[i])) wrong.push(bits);
    }
    expect(wrong).toEqual([]);
  });

  // The values are those that CUDA's cuda_fp16.h documents.
  it.each([
    ['__half2ll_rn', [Number.NaN], -(2n ** 63n)],
    ['__half2ull_rz', [Number.NaN], 2n ** 63n],
    ['__half2ull_rd', [-0.5], 0n],
    ['__half2int_ru', [-0.5], 0],
    ['__half_as_short', [-2], -0x4000],
    ['__hmax', [Number.NaN, -3], -3],
    ['__hmin', [2, Number.NaN], 2],
    ['__hmax', [-0, 0], 0],
    ['__hmin', [0, -0], -0],
    ['__hmul_sat', [-1, 0], 0],
    ['hrsqrt', [4], 0.5],
    ['hrsqrt', [-0], -Infinity],
    ['hsin', [-0], -0],
    ['hexp', [-Infinity], 0],
    ['hlog', [-1], Number.NaN],
  ])('%s of %o is %o', (name, operands, want) => {
    const result = api[name](...operands.map(Half.from));
    expect(result.value ?? result).toBe(want);
  });

  it('keeps the first half of a half2 in the low bits', () => {
    const result = api.__hfma2(Half2.from(1.5, 2), Half2.from(3, 4), Half2.from(0.5, 0.5));
    expect([result.bits, result.x.value, `${result}`]).toEqual([0x48404500, 5, '(5, 8.5)']);
  });

  it('refuses integers that their C type cannot hold', () => {
    expect(() => api.__short2half_rn(32768)).toThrow(RangeError);
    expect(() => api.__uint2half_rz(-1)).toThrow(RangeError);
    expect(() => api.__int2half_rn(1.5)).toThrow('a whole number from -2147483648 to 2147483647');
    expect(() => api.__ull2half_rn(2n ** 64n)).toThrow(RangeError);
    expect(() => api.__ll2half_rn(1)).toThrow('argument a must be a bigint, not a number');
    expect(() => Half.fromBits(0x10000)).toThrow(RangeError);
  });
});
