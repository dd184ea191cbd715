import { type Binary, checked, onHalf, onHalf2, type Ternary, type Unary } from './define.ts';
import { checkHalf, checkHalf2, Half, Half2 } from './types.ts';

const add = (a: number, b: number): number => a + b;
const subtract = (a: number, b: number): number => a - b;
const multiply = (a: number, b: number): number => a * b;
const divide = (a: number, b: number): number => a / b;
/** The product is exact, and the sum is inexact only where it is far from any tie. */
const fma = (a: number, b: number, c: number): number => a * b + c;

/** NaN and -0 fail the test, and so become +0. */
const saturate = (value: number): number => (value > 0 ? Math.min(value, 1) : 0);
const addSaturated = (a: number, b: number): number => saturate(a + b);
const subtractSaturated = (a: number, b: number): number => saturate(a - b);
const multiplySaturated = (a: number, b: number): number => saturate(a * b);
const fmaSaturated = (a: number, b: number, c: number): number => saturate(fma(a, b, c));

/** `Math.max` and `Math.min` order the zeros as CUDA does, but let a NaN win. */
function ignoringNan(choose: Binary<number>): Binary<number> {
  return (a, b) => choose(Number.isNaN(a) ? b : a, Number.isNaN(b) ? a : b);
}
const greater = ignoringNan(Math.max);
const lesser = ignoringNan(Math.min);

export const __habs: Unary<Half> = checked('__habs', checkHalf, (a: Half) =>
  Half.fromBits(a.bits & 0x7fff),
);
export const __habs2: Unary<Half2> = checked('__habs2', checkHalf2, (a: Half2) =>
  Half2.fromBits(a.bits & 0x7fff7fff),
);
export const __hneg: Unary<Half> = checked('__hneg', checkHalf, (a: Half) =>
  Half.fromBits(a.bits ^ 0x8000),
);
export const __hneg2: Unary<Half2> = checked('__hneg2', checkHalf2, (a: Half2) =>
  Half2.fromBits((a.bits ^ 0x80008000) >>> 0),
);

export const __hadd: Binary<Half> = onHalf('__hadd', add);
export const __hadd2: Binary<Half2> = onHalf2('__hadd2', add);
export const __hsub: Binary<Half> = onHalf('__hsub', subtract);
export const __hsub2: Binary<Half2> = onHalf2('__hsub2', subtract);
export const __hmul: Binary<Half> = onHalf('__hmul', multiply);
export const __hmul2: Binary<Half2> = onHalf2('__hmul2', multiply);
export const __hfma: Ternary<Half> = onHalf('__hfma', fma);
export const __hfma2: Ternary<Half2> = onHalf2('__hfma2', fma);

export const __hadd_sat: Binary<Half> = onHalf('__hadd_sat', addSaturated);
export const __hadd2_sat: Binary<Half2> = onHalf2('__hadd2_sat', addSaturated);
export const __hsub_sat: Binary<Half> = onHalf('__hsub_sat', subtractSaturated);
export const __hsub2_sat: Binary<Half2> = onHalf2('__hsub2_sat', subtractSaturated);
export const __hmul_sat: Binary<Half> = onHalf('__hmul_sat', multiplySaturated);
export const __hmul2_sat: Binary<Half2> = onHalf2('__hmul2_sat', multiplySaturated);
export const __hfma_sat: Ternary<Half> = onHalf('__hfma_sat', fmaSaturated);
export const __hfma2_sat: Ternary<Half2> = onHalf2('__hfma2_sat', fmaSaturated);

export const __hdiv: Binary<Half> = onHalf('__hdiv', divide);
export const __h2div: Binary<Half2> = onHalf2('__h2div', divide);
export const hdiv: Binary<Half> = onHalf('hdiv', divide);
export const h2div: Binary<Half2> = onHalf2('h2div', divide);

export const __hmax: Binary<Half> = onHalf('__hmax', greater);
export const __hmax2: Binary<Half2> = onHalf2('__hmax2', greater);
export const __hmin: Binary<Half> = onHalf('__hmin', lesser);
export const __hmin2: Binary<Half2> = onHalf2('__hmin2', lesser);
