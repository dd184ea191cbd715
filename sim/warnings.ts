// What is worth knowing about a kernel before it runs, though it need not stop it.
import { reachable } from '../isa/disassemble.ts';
import type { Diagnostic } from '../isa/errors.ts';
import type { Instruction, Undecodable } from '../isa/instruction.ts';
import type { Kernel, Program } from '../isa/program.ts';
import { whyUnsupported } from './execute/routines.ts';
import type { JobLaunch } from './job.ts';

type Code = readonly (Instruction | Undecodable)[];

function placeOf(program: Program, address: number): Partial<Diagnostic> {
  const origin = program.origins.get(address);
  const { file = program.name, line } = origin?.assembly ?? origin?.source ?? {};
  const source = line ? program.sources.get(file)?.split('\n')[line - 1] : undefined;
  return { file, line, source };
}

/** What a wave would stop at, each kind at its first place. */
function unsupported(program: Program, kernel: Kernel, code: Code): Diagnostic[] {
  const addresses = new Map<string, number[]>();
  for (const instruction of code) {
    const reason = instruction.row ? whyUnsupported(instruction) : instruction.reason;
    if (reason === undefined) continue;
    const known = addresses.get(reason);
    if (known) known.push(instruction.address);
    else addresses.set(reason, [instruction.address]);
  }
  return [...addresses].map(([reason, [first, ...others]]) => {
    const more = others.length > 0 ? ` and ${others.length} more like it` : '';
    return {
      ...placeOf(program, first),
      message: `${reason} (at 0x${first.toString(16)}${more})`,
      hint: `${kernel.plainName} stops if a wave gets there`,
    };
  });
}

/** With no metadata nothing refuses such a launch, and the kernel may quietly do nothing. */
function missingArguments(program: Program, kernel: Kernel, code: Code): Diagnostic[] {
  const load = code.find(({ row }) => row?.unit === 'smem' && row.meaning.kind === 'load');
  if (kernel.args || !load) return [];
  const message = `${kernel.plainName} seems to take arguments, but none are given, so it reads zeros`;
  const hint = 'the code has no metadata to name them: give each with --arg, or in "args"';
  return [{ ...placeOf(program, load.address), message, hint }];
}

/** `launches` are those of this kernel. */
export function warningsFor(
  program: Program,
  kernel: Kernel,
  launches: readonly Pick<JobLaunch, 'args'>[],
): Diagnostic[] {
  const code = reachable(program, kernel);
  const lacksArguments = launches.some(({ args }) => args.length === 0);
  return [
    ...unsupported(program, kernel, code),
    ...(lacksArguments ? missingArguments(program, kernel, code) : []),
  ];
}
