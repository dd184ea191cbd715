import { LINE_BYTES } from '../device.ts';

const WAYS = 16;
const ALL_WAYS = (1 << WAYS) - 1;
export const ABSENT = -1;

/**
 * The tags of a 16-way cache, by line number. A line enters when it is asked for, with the cycle
 * at which its data will be there, so that nothing is polled. The victim is a line that has not
 * been used lately (one bit a line).
 */
export class Cache {
  /** By entry. */
  readonly readyAt: Float64Array;
  private readonly tags: Int32Array;
  private readonly recent: Uint16Array;
  private readonly dirty: Uint16Array;
  private readonly sets: number;
  private readonly setBits: number;

  constructor(kibibytes: number) {
    const lines = (1024 * kibibytes) / LINE_BYTES;
    this.sets = lines / WAYS;
    this.setBits = Math.max(1, 32 - Math.clz32(this.sets - 1));
    this.readyAt = new Float64Array(lines);
    this.tags = new Int32Array(lines).fill(ABSENT);
    this.recent = new Uint16Array(this.sets);
    this.dirty = new Uint16Array(this.sets);
  }

  /** Folding the upper bits in spreads strides that are powers of two over the sets. */
  private setOf(line: number): number {
    const upper = line >> this.setBits;
    return (line ^ upper ^ (upper >> this.setBits)) % this.sets;
  }

  private touch(set: number, way: number): void {
    const recent = this.recent[set] | (1 << way);
    this.recent[set] = recent === ALL_WAYS ? 1 << way : recent;
  }

  /** The line's entry, or `ABSENT`. */
  find(line: number): number {
    const { tags } = this;
    const set = this.setOf(line);
    const first = set * WAYS;
    for (let way = 0; way < WAYS; way++) {
      if (tags[first + way] === line) {
        this.touch(set, way);
        return first + way;
      }
    }
    return ABSENT;
  }

  /** Takes in a line that `find` did not find, and gives its entry. */
  fill(line: number, readyAt: number): number {
    const set = this.setOf(line);
    const recent = this.recent[set];
    const victim = ~recent & (recent + 1);
    const way = 31 - Math.clz32(victim);
    const entry = set * WAYS + way;
    this.touch(set, way);
    this.dirty[set] &= ~victim;
    this.tags[entry] = line;
    this.readyAt[entry] = readyAt;
    return entry;
  }

  /** Marks an entry as written, and says whether it was clean. */
  soil(entry: number): boolean {
    const set = (entry / WAYS) | 0;
    const before = this.dirty[set];
    this.dirty[set] = before | (1 << (entry % WAYS));
    return this.dirty[set] !== before;
  }

  clean(): void {
    this.dirty.fill(0);
  }

  invalidate(): void {
    this.tags.fill(ABSENT);
    this.recent.fill(0);
  }
}

/** A cache that outlives a launch. Its times are on one clock, and each launch's start from 0. */
export class LastingCache extends Cache {
  private origin = 0;
  private latest = 0;

  /** Whatever was on its way has arrived. */
  startLaunch(): void {
    this.origin = this.latest;
  }

  arrivalOf(entry: number): number {
    return this.readyAt[entry] - this.origin;
  }

  override fill(line: number, readyAt: number): number {
    this.latest = Math.max(this.latest, this.origin + readyAt);
    return super.fill(line, this.origin + readyAt);
  }
}
