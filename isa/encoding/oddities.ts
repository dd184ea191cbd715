// What LLVM 19 does that follows from no row's types or traits.

/** Float sources, but no `mul:` or `div:` in the VOP3 form, unlike the rest of their kind. */
export const NO_OMOD = [
  'v_cvt_flr_i32_f32',
  'v_cvt_rpi_i32_f32',
  'v_frexp_exp_i32_f32',
  'v_pack_b32_f16',
];

/** The integer instructions that take `clamp` in VOP3, besides those with `op_sel`. SDWA has it on all. */
export const SATURATING = /^v_((add|sub)[a-z]*(_co)?_[iu]\d\d$|mad_|\w*sad_|mul_[iu]32_[iu]24)/;

/** Moves bits, yet takes `neg` and `abs` as if they were floats. */
export const SELECTS_FLOATS = 'v_cndmask_b32';

/** Written like a short form, with `_e32` or no suffix, though they are VOP3. */
export const LANE_ACCESSES = ['v_readlane_b32', 'v_writelane_b32'];

/** They read M0, which takes the constant bus. */
export const RELATIVE_MOVES = ['v_movreld_b32', 'v_movrels_b32', 'v_movrelsd_b32'];

/** Neither SDWA nor DPP, though nothing in their operands prevents it. */
export const NO_SDWA_OR_DPP = [...RELATIVE_MOVES, 'v_clrexcp'];

/** The one scalar instruction that takes constants but no literal. */
export const NO_LITERAL = 's_cbranch_g_fork';

/** The DS instructions that must have `gds`, and those that cannot. */
export const ONLY_GDS = /^ds_(gws_|ordered_count)/;
export const NO_GDS = ['ds_nop', 'ds_permute_b32', 'ds_bpermute_b32'];

/** Other names for a row: LLVM's own alias, and gfx803's adds as LLVM 5 and earlier wrote them. */
export const ALIASES: ReadonlyMap<string, string> = new Map([['v_mul_lo_i32', 'v_mul_lo_u32']]);
export const GFX8_ALIASES: ReadonlyMap<string, string> = new Map(
  ['add', 'sub', 'subrev'].map((name) => [`v_${name}_i32`, `v_${name}_u32`]),
);

/** gfx803's name, then gfx9's, which gave three of the old names to adds with no carry. */
export const RENAMED_ON_GFX9: readonly (readonly [string, string])[] = [
  'add',
  'sub',
  'subrev',
  'addc',
  'subb',
  'subbrev',
].map((name) => [`v_${name}_u32`, `v_${name}_co_u32`]);
