import { chooseEntry } from '../object/bundle.ts';
import type { AssembleOptions } from './assembly.ts';

const MARKER = /__CLANG_OFFLOAD_BUNDLE____(START|END)__ (\S+)/;

/** `hipcc -S` may bundle the assembly of several targets. All but one's lines are blanked. */
export function deviceAssembly(text: string, { name, target }: AssembleOptions): string {
  if (!MARKER.test(text)) return text;
  const lines = text.split('\n');
  const markers = lines.map((line) => MARKER.exec(line));
  const entries = markers.flatMap((marker) => (marker?.[1] === 'START' ? [{ id: marker[2] }] : []));
  const { id } = chooseEntry(entries, target, name);
  let inside = false;
  const kept = lines.map((line, index) => {
    const marker = markers[index];
    if (marker) inside = marker[1] === 'START' && marker[2] === id;
    return inside && !marker ? line : '';
  });
  return kept.join('\n');
}
