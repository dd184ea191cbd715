import { includeText } from './macros.ts';

export const FP16_INCLUDE = 'wave64/fp16.inc';

let text: string | undefined;

/** Resolves the `.include` paths that wave64 itself provides. */
export function builtinInclude(path: string): { name: string; text: string } | undefined {
  if (path !== FP16_INCLUDE) return undefined;
  text ??= includeText();
  return { name: FP16_INCLUDE, text };
}
