// Data-parallel primitives: the first source comes from another lane.
import { hasBit } from '../../../isa/bits.ts';
import type { Dpp } from '../../../isa/instruction.ts';
import { LANES } from '../../../isa/targets.ts';
import { SPARE_VGPR } from '../layout.ts';

const NO_LANE = -1;

function withinRow(lane: number, position: number): number {
  return position >= 0 && position < 16 ? (lane & ~15) + position : NO_LANE;
}

/** The lane that `lane` reads under a `dpp_ctrl` value. */
function sourceLane(control: number, lane: number): number {
  const position = lane & 15;
  const amount = control & 15;
  if (control < 0x100) return (lane & ~3) | ((control >> (2 * (lane & 3))) & 3);
  if (control < 0x110) return withinRow(lane, position + amount); // row_shl
  if (control < 0x120) return withinRow(lane, position - amount); // row_shr
  if (control < 0x130) return withinRow(lane, (position - amount) & 15); // row_ror
  switch (control) {
    case 0x130: // wave_shl
      return lane < 63 ? lane + 1 : NO_LANE;
    case 0x134: // wave_rol
      return (lane + 1) & 63;
    case 0x138: // wave_shr
      return lane > 0 ? lane - 1 : NO_LANE;
    case 0x13c: // wave_ror
      return (lane - 1) & 63;
    case 0x140: // row_mirror
      return lane ^ 15;
    case 0x141: // row_half_mirror
      return lane ^ 7;
    case 0x142: // row_bcast:15
      return lane >= 16 ? (lane & ~15) - 1 : NO_LANE;
    default: // row_bcast:31
      return lane >= 32 ? 31 : NO_LANE;
  }
}

export class LaneShuffle {
  /** The lane that each lane reads, or -1. */
  readonly sources: Int8Array;
  /** After `gather`, the lanes that write. */
  writeLow = 0;
  writeHigh = 0;
  private readonly enabled: readonly boolean[];

  constructor(private readonly dpp: Dpp) {
    this.sources = Int8Array.from({ length: LANES }, (_, lane) => sourceLane(dpp.control, lane));
    this.enabled = Array.from(
      { length: LANES },
      (_, lane) => ((dpp.rowMask >> (lane >> 4)) & (dpp.bankMask >> ((lane >> 2) & 3)) & 1) === 1,
    );
  }

  /** A lane whose source is missing or not live reads zero with `bound_ctrl`, or sits out. */
  writes(lane: number, execLow: number, execHigh: number): boolean {
    if (!this.enabled[lane] || !hasBit(execLow, execHigh, lane)) return false;
    return this.dpp.boundControl || this.hasSource(lane, execLow, execHigh);
  }

  hasSource(lane: number, execLow: number, execHigh: number): boolean {
    const source = this.sources[lane];
    return source !== NO_LANE && hasBit(execLow, execHigh, source);
  }

  /** Fills the spare register from the register at offset `from`. */
  gather(words: Int32Array, base: number, from: number, execLow: number, execHigh: number): void {
    let low = 0;
    let high = 0;
    for (let lane = 0; lane < LANES; lane++) {
      if (!this.writes(lane, execLow, execHigh)) continue;
      const present = this.hasSource(lane, execLow, execHigh);
      words[base + SPARE_VGPR + lane] = present ? words[base + from + this.sources[lane]] : 0;
      if (lane < 32) low |= 1 << lane;
      else high |= 1 << lane;
    }
    this.writeLow = low;
    this.writeHigh = high;
  }
}
