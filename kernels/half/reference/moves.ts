import { checked } from './define.ts';
import { checkHalf, checkHalf2, Half, type Half2, pair, SHORT, USHORT } from './types.ts';

export const __halves2half2 = checked('__halves2half2', checkHalf, (a: Half, b: Half) =>
  pair(a, b),
);
export const __half2half2 = checked('__half2half2', checkHalf, (a: Half) => pair(a, a));
export const half2half2 = checked('half2half2', checkHalf, (a: Half) => pair(a, a));
export const __low2half = checked('__low2half', checkHalf2, (a: Half2) => a.x);
export const __high2half = checked('__high2half', checkHalf2, (a: Half2) => a.y);
export const __low2half2 = checked('__low2half2', checkHalf2, (a: Half2) => pair(a.x, a.x));
export const __high2half2 = checked('__high2half2', checkHalf2, (a: Half2) => pair(a.y, a.y));
export const __lows2half2 = checked('__lows2half2', checkHalf2, (a: Half2, b: Half2) =>
  pair(a.x, b.x),
);
export const __highs2half2 = checked('__highs2half2', checkHalf2, (a: Half2, b: Half2) =>
  pair(a.y, b.y),
);
export const __lowhigh2highlow = checked('__lowhigh2highlow', checkHalf2, (a: Half2) =>
  pair(a.y, a.x),
);

export const __half_as_short = checked(
  '__half_as_short',
  checkHalf,
  (a: Half) => (a.bits << 16) >> 16,
);
export const __half_as_ushort = checked('__half_as_ushort', checkHalf, (a: Half) => a.bits);
export const __short_as_half = checked('__short_as_half', SHORT.check, (a: number) =>
  Half.fromBits(a & 0xffff),
);
export const __ushort_as_half = checked('__ushort_as_half', USHORT.check, (a: number) =>
  Half.fromBits(a),
);
