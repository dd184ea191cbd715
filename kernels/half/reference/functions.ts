import { onHalf, onHalf2, type Unary } from './define.ts';
import { TO_WHOLE } from './rounding.ts';
import type { Half, Half2 } from './types.ts';

const reciprocal = (a: number): number => 1 / a;
const reciprocalRoot = (a: number): number => 1 / Math.sqrt(a);
const exp2 = (a: number): number => 2 ** a;
const exp10 = (a: number): number => 10 ** a;

export const hceil: Unary<Half> = onHalf('hceil', Math.ceil);
export const h2ceil: Unary<Half2> = onHalf2('h2ceil', Math.ceil);
export const hfloor: Unary<Half> = onHalf('hfloor', Math.floor);
export const h2floor: Unary<Half2> = onHalf2('h2floor', Math.floor);
export const hrint: Unary<Half> = onHalf('hrint', TO_WHOLE.rn);
export const h2rint: Unary<Half2> = onHalf2('h2rint', TO_WHOLE.rn);
export const htrunc: Unary<Half> = onHalf('htrunc', Math.trunc);
export const h2trunc: Unary<Half2> = onHalf2('h2trunc', Math.trunc);

export const hrcp: Unary<Half> = onHalf('hrcp', reciprocal);
export const h2rcp: Unary<Half2> = onHalf2('h2rcp', reciprocal);
export const hsqrt: Unary<Half> = onHalf('hsqrt', Math.sqrt);
export const h2sqrt: Unary<Half2> = onHalf2('h2sqrt', Math.sqrt);
export const hrsqrt: Unary<Half> = onHalf('hrsqrt', reciprocalRoot);
export const h2rsqrt: Unary<Half2> = onHalf2('h2rsqrt', reciprocalRoot);

export const hexp: Unary<Half> = onHalf('hexp', Math.exp);
export const h2exp: Unary<Half2> = onHalf2('h2exp', Math.exp);
export const hexp2: Unary<Half> = onHalf('hexp2', exp2);
export const h2exp2: Unary<Half2> = onHalf2('h2exp2', exp2);
export const hexp10: Unary<Half> = onHalf('hexp10', exp10);
export const h2exp10: Unary<Half2> = onHalf2('h2exp10', exp10);

export const hlog: Unary<Half> = onHalf('hlog', Math.log);
export const h2log: Unary<Half2> = onHalf2('h2log', Math.log);
export const hlog2: Unary<Half> = onHalf('hlog2', Math.log2);
export const h2log2: Unary<Half2> = onHalf2('h2log2', Math.log2);
export const hlog10: Unary<Half> = onHalf('hlog10', Math.log10);
export const h2log10: Unary<Half2> = onHalf2('h2log10', Math.log10);

export const hsin: Unary<Half> = onHalf('hsin', Math.sin);
export const h2sin: Unary<Half2> = onHalf2('h2sin', Math.sin);
export const hcos: Unary<Half> = onHalf('hcos', Math.cos);
export const h2cos: Unary<Half2> = onHalf2('h2cos', Math.cos);
