import type { Range } from '../program.ts';
import { viewOf } from './bytes.ts';
import { HEADER_BYTES } from './descriptor.ts';
import { alignUp, type ObjectSymbol } from './model.ts';

export const S_NOP = 0xbf800000;
export const S_ENDPGM = 0xbf810000;
const S_CODE_END = 0xbf9f0000;
const PADDING: readonly number[] = [S_NOP, S_CODE_END, 0];

/** `s_endpgm`, `s_branch` or `s_setpc_b64`: the next word is not reached from this one. */
export function neverFallsThrough(word: number): boolean {
  return word >>> 16 === 0xbf81 || word >>> 16 === 0xbf82 || word >>> 8 === 0xbe801d;
}

function withoutPadding(view: DataView, { start, end }: Range, functionEnd: number): Range {
  let used = end;
  while (used > Math.max(start, functionEnd) && PADDING.includes(view.getUint32(used - 4, true))) {
    used -= 4;
  }
  const unreachable =
    used === start || used === functionEnd || neverFallsThrough(view.getUint32(used - 4, true));
  return { start, end: unreachable ? used : end };
}

/** The parts of a code section that are neither padding, nor data, nor a kernel's header. */
export function codeRanges(
  bytes: Uint8Array,
  symbols: readonly Pick<ObjectSymbol, 'kind' | 'value' | 'size'>[],
): Range[] {
  const view = viewOf(bytes);
  const ranges: Range[] = [];
  let start = 0;
  let functionEnd = -1;
  const closeAt = (limit: number): void => {
    const end = Math.min(limit, bytes.length) & ~3;
    const range = end > start ? withoutPadding(view, { start, end }, functionEnd) : undefined;
    if (range && range.end > start) ranges.push(range);
  };
  const marks = symbols.filter(({ kind }) => kind !== 'label').sort((a, b) => a.value - b.value);
  for (const { kind, value, size } of marks) {
    closeAt(value);
    const skipped = { object: size, header: HEADER_BYTES, function: 0, label: 0 }[kind];
    start = Math.max(start, alignUp(value + skipped, 4));
    if (kind !== 'object' && size > 0) functionEnd = Math.max(functionEnd, value + size);
  }
  closeAt(bytes.length);
  return ranges;
}
