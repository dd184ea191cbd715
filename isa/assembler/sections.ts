import { ByteWriter } from '../object/bytes.ts';
import { S_NOP } from '../object/code-ranges.ts';
import { alignUp, MAX_IMAGE_BYTES, MAX_PROGRAM_BYTES, type Section } from '../object/model.ts';
import type { Origin, Range } from '../program.ts';
import { SyntaxProblem } from '../syntax/problem.ts';
import { FatalProblem } from './limits.ts';

/** A `discarded` section is not loaded: debugging information, comments and notes. */
export type SectionKind = Section['kind'] | 'discarded';

const MAX_SECTIONS = 30_000;
const NOP_BYTES = new ByteWriter().integers(4, S_NOP).bytes;

export class SectionBuilder {
  size = 0;
  alignment: number;
  readonly origins = new Map<number, Origin>();
  readonly instructions: Range[] = [];
  /** The offsets that expressions fill in. */
  readonly patched = new Set<number>();
  private readonly writer = new ByteWriter();

  constructor(
    readonly name: string,
    readonly kind: SectionKind,
    readonly index: number,
    /** Shared by all sections. */
    private readonly totals: { stored: number; all: number },
  ) {
    this.alignment = kind === 'code' ? 4 : 1;
  }

  get bytes(): Uint8Array {
    return this.writer.bytes;
  }

  /** Adds `count` bytes that repeat a pattern, and returns where they start. */
  fill(count: number, pattern: Uint8Array = new Uint8Array(1)): number {
    const start = this.size;
    const stored = this.kind !== 'zeros' && this.kind !== 'discarded';
    const blank = pattern.every((byte) => byte === 0);
    if (this.kind === 'zeros' && !blank)
      throw new SyntaxProblem(`${this.name} can hold only zeros`);
    this.grow(count, stored);
    if (!stored) return start;
    this.writer.reserve(count);
    if (blank || count === 0) return start;
    const added = this.bytes.subarray(start);
    added.set(pattern.subarray(0, count));
    for (let done = pattern.length; done < count; done *= 2) added.copyWithin(done, 0, done);
    return start;
  }

  append(bytes: Uint8Array): number {
    if (this.kind === 'zeros' || this.kind === 'discarded') return this.fill(bytes.length, bytes);
    this.grow(bytes.length, true);
    return this.writer.append(bytes).size - bytes.length;
  }

  /** Code is padded with `s_nop`, unless a pattern is given. */
  align(unit: number, pattern?: Uint8Array, mostPadding = unit): void {
    this.alignment = Math.max(this.alignment, unit);
    const count = alignUp(this.size, unit) - this.size;
    if (count > mostPadding) return;
    if (this.kind === 'code' && !pattern) {
      this.fill(count % 4);
      this.fill(count & ~3, NOP_BYTES);
    } else {
      this.fill(count, pattern);
    }
  }

  private grow(count: number, stored: boolean): void {
    this.totals.all += count;
    if (stored) this.totals.stored += count;
    if (this.totals.stored > MAX_IMAGE_BYTES || this.totals.all > MAX_PROGRAM_BYTES) {
      const limit = (stored ? MAX_IMAGE_BYTES : MAX_PROGRAM_BYTES) >> 20;
      throw new FatalProblem(`${this.name} takes the program past the limit of ${limit} MiB`);
    }
    this.size += count;
  }
}

const KINDS_BY_NAME: readonly [RegExp, SectionKind][] = [
  [/^\.(text|hsatext)(\.|$)/, 'code'],
  [/^\.(rodata|hsarodata_readonly_agent)(\.|$)/, 'constants'],
  [/^\.(data|hsadata_global_\w+|init_array|fini_array)(\.|$)/, 'data'],
  [/^\.bss(\.|$)/, 'zeros'],
];

export class Sections {
  readonly all: SectionBuilder[] = [];
  current: SectionBuilder;
  previous: SectionBuilder | undefined;
  readonly stack: SectionBuilder[] = [];
  private readonly byName = new Map<string, SectionBuilder>();
  private readonly totals = { stored: 0, all: 0 };

  constructor() {
    this.current = this.named('.text');
  }

  /** A well-known name decides a section's kind; its flags decide for any other. */
  named(name: string, flagged: SectionKind = 'discarded'): SectionBuilder {
    const known = this.byName.get(name);
    if (known) return known;
    if (this.all.length === MAX_SECTIONS) {
      throw new FatalProblem(`there are more than the limit of ${MAX_SECTIONS} sections`);
    }
    const kind = KINDS_BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? flagged;
    const section = new SectionBuilder(name, kind, this.all.length, this.totals);
    this.all.push(section);
    this.byName.set(name, section);
    return section;
  }

  enter(section: SectionBuilder): void {
    this.previous = this.current;
    this.current = section;
  }
}
