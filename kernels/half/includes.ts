import { allIntrinsics } from './catalogue.ts';
import { macroText } from './macros.ts';

const FP16_INCLUDE = 'wave64/fp16.inc';

let cachedText: string | undefined;

/** The text of `wave64/fp16.inc`. */
export function includeText(): string {
  cachedText ??= macroText(allIntrinsics());
  return cachedText;
}

/** Resolves the `.include` paths that wave64 itself provides. */
export function builtinInclude(path: string): { name: string; text: string } | undefined {
  return path === FP16_INCLUDE ? { name: path, text: includeText() } : undefined;
}
