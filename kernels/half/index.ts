// `wave64/half`: the half-precision intrinsics as plain functions, for reference results and tests.
export * from './reference/arithmetic.ts';
export * from './reference/comparisons.ts';
export * from './reference/conversions.ts';
export * from './reference/functions.ts';
export * from './reference/moves.ts';
export { type Float2, Half, Half2 } from './reference/types.ts';
