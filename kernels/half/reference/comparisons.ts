import { type Binary, checked, onHalf2, type Unary } from './define.ts';
import { checkHalf, checkHalf2, type Half, type Half2 } from './types.ts';

type Relation = Binary<number, boolean>;

const equal: Relation = (a, b) => a === b;
const notEqual: Relation = (a, b) => a < b || a > b;
const less: Relation = (a, b) => a < b;
const atMost: Relation = (a, b) => a <= b;
const greater: Relation = (a, b) => a > b;
const atLeast: Relation = (a, b) => a >= b;

function orUnordered(holds: Relation): Relation {
  return (a, b) => Number.isNaN(a) || Number.isNaN(b) || holds(a, b);
}

function ofHalves(name: string, holds: Relation): Binary<Half, boolean> {
  return checked(name, checkHalf, (a: Half, b: Half) => holds(a.value, b.value));
}

/** 1.0 where it holds, and 0.0 where it does not. */
function ofEach(name: string, holds: Relation): Binary<Half2> {
  return onHalf2(name, (a, b) => Number(holds(a, b)));
}

function ofBoth(name: string, holds: Relation): Binary<Half2, boolean> {
  return checked(
    name,
    checkHalf2,
    (a: Half2, b: Half2) => holds(a.x.value, b.x.value) && holds(a.y.value, b.y.value),
  );
}

export const __heq = ofHalves('__heq', equal);
export const __heq2 = ofEach('__heq2', equal);
export const __hbeq2 = ofBoth('__hbeq2', equal);
export const __hequ = ofHalves('__hequ', orUnordered(equal));
export const __hequ2 = ofEach('__hequ2', orUnordered(equal));
export const __hbequ2 = ofBoth('__hbequ2', orUnordered(equal));

export const __hne = ofHalves('__hne', notEqual);
export const __hne2 = ofEach('__hne2', notEqual);
export const __hbne2 = ofBoth('__hbne2', notEqual);
export const __hneu = ofHalves('__hneu', orUnordered(notEqual));
export const __hneu2 = ofEach('__hneu2', orUnordered(notEqual));
export const __hbneu2 = ofBoth('__hbneu2', orUnordered(notEqual));

export const __hlt = ofHalves('__hlt', less);
export const __hlt2 = ofEach('__hlt2', less);
export const __hblt2 = ofBoth('__hblt2', less);
export const __hltu = ofHalves('__hltu', orUnordered(less));
export const __hltu2 = ofEach('__hltu2', orUnordered(less));
export const __hbltu2 = ofBoth('__hbltu2', orUnordered(less));

export const __hle = ofHalves('__hle', atMost);
export const __hle2 = ofEach('__hle2', atMost);
export const __hble2 = ofBoth('__hble2', atMost);
export const __hleu = ofHalves('__hleu', orUnordered(atMost));
export const __hleu2 = ofEach('__hleu2', orUnordered(atMost));
export const __hbleu2 = ofBoth('__hbleu2', orUnordered(atMost));

export const __hgt = ofHalves('__hgt', greater);
export const __hgt2 = ofEach('__hgt2', greater);
export const __hbgt2 = ofBoth('__hbgt2', greater);
export const __hgtu = ofHalves('__hgtu', orUnordered(greater));
export const __hgtu2 = ofEach('__hgtu2', orUnordered(greater));
export const __hbgtu2 = ofBoth('__hbgtu2', orUnordered(greater));

export const __hge = ofHalves('__hge', atLeast);
export const __hge2 = ofEach('__hge2', atLeast);
export const __hbge2 = ofBoth('__hbge2', atLeast);
export const __hgeu = ofHalves('__hgeu', orUnordered(atLeast));
export const __hgeu2 = ofEach('__hgeu2', orUnordered(atLeast));
export const __hbgeu2 = ofBoth('__hbgeu2', orUnordered(atLeast));

const isInfinite = (a: number): boolean => Math.abs(a) === Infinity;

export const __hisnan = checked('__hisnan', checkHalf, (a: Half) => Number.isNaN(a.value));
export const __hisnan2: Unary<Half2> = onHalf2('__hisnan2', (a) => Number(Number.isNaN(a)));
/** A boolean, as in HIP. CUDA's returns -1 for minus infinity. */
export const __hisinf = checked('__hisinf', checkHalf, (a: Half) => isInfinite(a.value));
export const __hisinf2: Unary<Half2> = onHalf2('__hisinf2', (a) => Number(isInfinite(a)));
