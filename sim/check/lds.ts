// Races between a group's waves in LDS, and which of its bytes have been written.
import { hasBit } from '../../isa/bits.ts';
import type { Instruction } from '../../isa/instruction.ts';
import { LANES } from '../../isa/targets.ts';
import type { Dispatch, Effects, Step, Wave } from '../execute/contract.ts';
import type { Reporter } from './reporter.ts';

// A stamp is a phase, which is the time between two barriers, plus a wave's place in its group.
const SEVERAL_WAVES = 16;
const PHASE = 32;

// What a cell holds.
const WRITE_STAMP = 0;
const WRITER = 1;
const READ_STAMP = 2;
const READER = 3;
const CELL_WORDS = 4;

/** What the checker needs of an instruction's effects. */
type Access = Pick<Effects, 'addresses' | 'bytes' | 'parts' | 'partStride' | 'ldsLow' | 'ldsHigh'>;

/** A read that has not been entered in the cells. */
class DeferredRead implements Access {
  readonly addresses = new Uint32Array(LANES);
  wave!: Wave;
  step!: Step;
  bytes = 0;
  parts = 0;
  partStride = 0;
  ldsLow = 0;
  ldsHigh = 0;

  copy(wave: Wave, step: Step, access: Access): void {
    this.addresses.set(access.addresses);
    this.wave = wave;
    this.step = step;
    this.bytes = access.bytes;
    this.parts = access.parts;
    this.partStride = access.partStride;
    this.ldsLow = access.ldsLow;
    this.ldsHigh = access.ldsHigh;
  }
}

const MOST_DEFERRED = 64;

/** One group's LDS. Phases go on from group to group, so nothing has to be cleared. */
export class LdsChecker {
  /** A cell is a dword until an access shows that it must be smaller. */
  private shift = 2;
  private cells: Int32Array;
  private phase = 0;
  private firstPhase = 0;
  private lastPhaseWithWrite = 0;
  private unwrittenBytes = 0;
  /** Most phases only read, and then their reads need never be looked at. */
  private readonly deferred: DeferredRead[] = [];
  private deferredCount = 0;

  constructor(
    private readonly reporter: Reporter,
    private readonly dispatch: Dispatch,
  ) {
    this.cells = new Int32Array(CELL_WORDS * Math.ceil(dispatch.ldsBytes / 4));
  }

  startGroup(): void {
    this.passBarrier();
    this.firstPhase = this.phase;
    this.unwrittenBytes = this.dispatch.ldsBytes;
  }

  passBarrier(): void {
    this.phase += PHASE;
    this.deferredCount = 0;
  }

  isWritten(address: number): boolean {
    return this.cells[CELL_WORDS * (address >> this.shift) + WRITE_STAMP] >= this.firstPhase;
  }

  private halveCells(): void {
    const coarse = this.cells;
    this.cells = new Int32Array(2 * coarse.length);
    for (let i = 0; i < this.cells.length; i++)
      this.cells[i] = coarse[CELL_WORDS * (i >> 3) + (i & 3)];
    this.shift--;
  }

  /** Records an access. True if it read a byte that nothing has written. */
  access(wave: Wave, step: Step, effects: Effects): boolean {
    if (step.instruction.row.meaning.kind !== 'load') {
      for (let k = 0; k < this.deferredCount; k++) {
        const read = this.deferred[k];
        this.enter(read.wave, read.step, read);
      }
      this.deferredCount = 0;
      this.lastPhaseWithWrite = this.phase;
    } else if (
      this.unwrittenBytes <= 0 &&
      this.lastPhaseWithWrite < this.phase &&
      this.deferredCount < MOST_DEFERRED
    ) {
      this.deferred[this.deferredCount] ??= new DeferredRead();
      this.deferred[this.deferredCount++].copy(wave, step, effects);
      return false;
    }
    return this.enter(wave, step, effects);
  }

  private enter(wave: Wave, step: Step, access: Access): boolean {
    const { addresses, bytes, parts, partStride, ldsLow, ldsHigh } = access;
    const { kind } = step.instruction.row.meaning;
    const loads = kind === 'load';
    let unwritten = false;
    let previous = -1;
    for (let lane = 0; lane < LANES; lane++) {
      const address = addresses[lane] | 0;
      if (address === previous || !hasBit(ldsLow, ldsHigh, lane)) continue;
      previous = address;
      while (((address | bytes) & ((1 << this.shift) - 1)) !== 0) this.halveCells();
      for (let part = 0; part < parts; part++) {
        const start = address + part * partStride;
        const end = CELL_WORDS * ((start + bytes) >> this.shift);
        for (let cell = CELL_WORDS * (start >> this.shift); cell < end; cell += CELL_WORDS) {
          if (this.cells[cell + WRITE_STAMP] < this.firstPhase) {
            unwritten = true;
            if (!loads) this.unwrittenBytes -= 1 << this.shift;
          }
          if (loads) this.read(wave, step, lane, cell);
          else this.write(wave, step, lane, cell);
        }
      }
    }
    return unwritten && kind !== 'store';
  }

  private read(wave: Wave, step: Step, lane: number, cell: number): void {
    const { cells, phase } = this;
    const own = phase + wave.indexInGroup;
    const written = cells[cell + WRITE_STAMP];
    if (written >= phase && written !== own) this.report(wave, step, lane, cell, WRITE_STAMP);
    const read = cells[cell + READ_STAMP];
    if (read === own) return;
    cells[cell + READ_STAMP] = read < phase ? own : phase + SEVERAL_WAVES;
    cells[cell + READER] = step.index;
  }

  private write(wave: Wave, step: Step, lane: number, cell: number): void {
    const { cells, phase } = this;
    const own = phase + wave.indexInGroup;
    const read = cells[cell + READ_STAMP];
    if (read >= phase && read !== own) this.report(wave, step, lane, cell, READ_STAMP);
    const written = cells[cell + WRITE_STAMP];
    const shared = written >= phase && written !== own;
    if (
      shared &&
      !(
        isAtomic(step.instruction) &&
        isAtomic(this.dispatch.steps[cells[cell + WRITER]].instruction)
      )
    ) {
      this.report(wave, step, lane, cell, WRITE_STAMP);
    }
    cells[cell + WRITE_STAMP] = shared ? phase + SEVERAL_WAVES : own;
    cells[cell + WRITER] = step.index;
  }

  private report(wave: Wave, step: Step, lane: number, cell: number, stamp: number): void {
    const rival = this.cells[cell + stamp] % PHASE;
    const other = this.dispatch.steps[this.cells[cell + stamp + 1]].instruction;
    const address = (cell / CELL_WORDS) << this.shift;
    const who =
      rival === SEVERAL_WAVES ? 'another wave' : `wave ${wave.id - wave.indexInGroup + rival}`;
    const what = (place: string): string =>
      `${verbOf(step.instruction)} LDS address ${address}, which ${who} ${verbOf(other)} at ${place} with no barrier in between. Put s_waitcnt lgkmcnt(0) and s_barrier (__syncthreads) between the two.`;
    this.reporter.report({ kind: 'race', at: step.instruction, other, wave, lane, what });
  }
}

function isAtomic({ row }: Instruction): boolean {
  return row.meaning.kind !== 'load' && row.meaning.kind !== 'store';
}

function verbOf(instruction: Instruction): string {
  if (isAtomic(instruction)) return 'updated';
  return instruction.row.meaning.kind === 'load' ? 'read' : 'wrote';
}
