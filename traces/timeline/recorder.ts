// Keeps a launch's timeline in memory, within a budget.
import type { Dispatch, Step, Wave } from '../../sim/execute/contract.ts';
import type { Place } from '../../sim/execute/sink.ts';
import { LEVELS } from '../profile.ts';
import { type Access, SpanSink, type TimelineFilter, type WaveListener } from './spans.ts';
import { NO_ACCESS, type Timeline } from './timeline.ts';

export const MOST_EVENTS = 1_200_000;
/** What a wave's own record weighs, in events. */
const EVENTS_A_WAVE = 16;
const FIELDS = 4;

/** One wave's spans and accesses, each as `FIELDS` numbers in a row. */
class KeptWave implements WaveListener {
  start = 0;
  spans: number[] = [];
  accesses: number[] = [];

  constructor(
    readonly id: number,
    readonly group: number,
    readonly place: Place,
    private readonly admit: (wave: KeptWave, cycle: number) => boolean,
  ) {}

  get events(): number {
    return EVENTS_A_WAVE + (this.spans.length + this.accesses.length) / FIELDS;
  }

  span(state: number, step: Step, start: number, end: number, awaited?: Access): void {
    if (!this.admit(this, start)) return;
    if (this.spans.length === 0) this.start = start;
    this.spans.push(state, step.instruction.address, end, awaited?.index ?? NO_ACCESS);
  }

  access({ step, start, end, level }: Access): void {
    if (!this.admit(this, start)) return;
    this.accesses.push(step.instruction.address, start, end, LEVELS.indexOf(level));
  }
}

function byPlaceAndTime(a: KeptWave, b: KeptWave): number {
  const [first, second] = [a.place, b.place];
  return (
    first.cu - second.cu ||
    first.simd - second.simd ||
    first.slot - second.slot ||
    a.start - b.start
  );
}

function column<T extends { [index: number]: number }>(
  Kind: new (length: number) => T,
  rows: readonly (readonly number[])[],
  field: number,
): T {
  const values = new Kind(rows.reduce((sum, row) => sum + row.length / FIELDS, 0));
  let next = 0;
  for (const row of rows) {
    for (let at = field; at < row.length; at += FIELDS) values[next++] = row[at];
  }
  return values;
}

/**
 * Records the first launch that it hears. Past its budget it drops the upper half of the compute
 * units, so that what is left still runs from start to end. With one left, it stops.
 */
export class TimelineRecorder extends SpanSink {
  private waves = new Set<KeptWave>();
  private launches = 0;
  private events = 0;
  private cus = Infinity;
  private cutAt: number | undefined;

  constructor(
    filter: TimelineFilter = {},
    private readonly mostEvents = MOST_EVENTS,
  ) {
    super(filter);
  }

  override launchStart(dispatch: Dispatch): void {
    super.launchStart(dispatch);
    this.launches++;
  }

  protected listenTo({ id, group }: Wave, place: Place): WaveListener | undefined {
    if (this.launches > 1 || place.cu >= this.cus || this.cutAt !== undefined) return undefined;
    return new KeptWave(id, group.index, { ...place }, this.admit);
  }

  private readonly admit = (wave: KeptWave, cycle: number): boolean => {
    if (wave.place.cu >= this.cus) return false;
    while (this.events >= this.mostEvents && this.cutAt === undefined) this.makeRoom(cycle);
    if (wave.place.cu >= this.cus || this.cutAt !== undefined) return false;
    if (wave.events === EVENTS_A_WAVE) {
      this.waves.add(wave);
      this.events += EVENTS_A_WAVE;
    }
    this.events++;
    return true;
  };

  private makeRoom(cycle: number): void {
    const cus = [...new Set([...this.waves].map(({ place }) => place.cu))].sort((a, b) => a - b);
    if (cus.length < 2) {
      this.cutAt = cycle;
      return;
    }
    this.cus = cus[Math.ceil(cus.length / 2)];
    for (const wave of this.waves) {
      if (wave.place.cu < this.cus) continue;
      this.events -= wave.events;
      this.waves.delete(wave);
      wave.spans = [];
      wave.accesses = [];
    }
  }

  timeline(): Timeline {
    const kept = [...this.waves].filter(({ spans }) => spans.length > 0).sort(byPlaceAndTime);
    let [spanCount, accessCount] = [0, 0];
    const waves = kept.map(({ id, group, place, start, spans, accesses }) => {
      const [firstSpan, firstAccess] = [spanCount, accessCount];
      spanCount += spans.length / FIELDS;
      accessCount += accesses.length / FIELDS;
      const ranges = {
        spans: [firstSpan, spanCount],
        accesses: [firstAccess, accessCount],
      } as const;
      return { id, group, ...place, start, ...ranges };
    });
    const spans = kept.map((wave) => wave.spans);
    const accesses = kept.map((wave) => wave.accesses);
    return {
      filter: this.filter,
      cus: Number.isFinite(this.cus) ? this.cus : undefined,
      cutAt: this.cutAt,
      waves,
      spans: {
        state: column(Uint8Array, spans, 0),
        pc: column(Uint32Array, spans, 1),
        end: column(Float64Array, spans, 2),
        awaited: column(Int32Array, spans, 3),
      },
      accesses: {
        pc: column(Uint32Array, accesses, 0),
        start: column(Float64Array, accesses, 1),
        end: column(Float64Array, accesses, 2),
        level: column(Uint8Array, accesses, 3),
      },
    };
  }
}
