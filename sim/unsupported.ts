import { reachable } from '../isa/disassemble.ts';
import type { Diagnostic } from '../isa/errors.ts';
import type { Kernel, Program } from '../isa/program.ts';
import { whyUnsupported } from './execute/routines.ts';

/** Warnings for what a kernel could reach and would stop at, each kind at its first place. */
export function unsupportedIn(program: Program, kernel: Kernel): Diagnostic[] {
  const addresses = new Map<string, number[]>();
  for (const instruction of reachable(program, kernel)) {
    const reason = instruction.row ? whyUnsupported(instruction) : instruction.reason;
    if (reason === undefined) continue;
    const known = addresses.get(reason);
    if (known) known.push(instruction.address);
    else addresses.set(reason, [instruction.address]);
  }
  return [...addresses].map(([reason, [first, ...others]]) => {
    const origin = program.origins.get(first);
    const { file = program.name, line } = origin?.assembly ?? origin?.source ?? {};
    const more = others.length > 0 ? ` and ${others.length} more like it` : '';
    return {
      file,
      line,
      source: line ? program.sources.get(file)?.split('\n')[line - 1] : undefined,
      message: `${reason} (at 0x${first.toString(16)}${more})`,
      hint: `${kernel.plainName} stops if a wave gets there`,
    };
  });
}
