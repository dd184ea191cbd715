/** Numbers of the named scalar registers, as operand fields encode them. `s0` to `s101` are 0 to 101. */
export const SGPR_COUNT = 102;
export const FLAT_SCRATCH = 102;
export const XNACK_MASK = 104;
export const VCC = 106;
export const M0 = 124;
export const EXEC = 126;

/** Read-only sources. The apertures exist on gfx9 alone. */
export const SHARED_BASE = 235;
export const SHARED_LIMIT = 236;
export const PRIVATE_BASE = 237;
export const PRIVATE_LIMIT = 238;
export const VCCZ = 251;
export const EXECZ = 252;
export const SCC = 253;

export const VGPR_COUNT = 256;
