// Writes the lowerings out as assembler macros.
import {
  ARGUMENT_NAMES,
  clobbersOf,
  describeClobbers,
  parametersOf,
  signature,
} from './catalogue.ts';
import { type Generation, type Intrinsic, SCRATCH } from './lowerings/lowering.ts';
import prelude from './prelude.inc?raw';

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function body(intrinsic: Intrinsic, generation: Generation): string[] {
  const clobbers = clobbersOf(intrinsic, generation);
  const comment = `; Clobbers ${describeClobbers(clobbers)}.`;
  const instructions = intrinsic.lower(generation);
  if (clobbers.scratch === 0) return [comment, ...instructions];
  const need = describeClobbers({ ...clobbers, vcc: false });
  return [
    comment,
    `.ifndef ${SCRATCH}`,
    `  .error "${intrinsic.name} needs ${need}: lend it vN and up with .set ${SCRATCH}, N"`,
    '.else',
    ...indent(instructions),
    '.endif',
  ];
}

function macro(intrinsic: Intrinsic): string[] {
  const { name, inputs, summary } = intrinsic;
  const half2Arguments = ARGUMENT_NAMES.filter((_, i) => inputs[i] === 'f16x2');
  const gfx9 = body(intrinsic, 'gfx9');
  const gfx803 = body(intrinsic, 'gfx803');
  const parameters = parametersOf(intrinsic).map((parameter) => `${parameter}:req`);
  return [
    '',
    `; ${signature(intrinsic)}: ${summary}`,
    `.macro ${name} ${parameters.join(', ')}`,
    ...indent(half2Arguments.map((half2) => `__fp16_half2_argument ${name}, ${half2}, \\${half2}`)),
    ...indent(
      gfx9.join() === gfx803.join()
        ? gfx9
        : ['.if .Lfp16_generation >= 9', ...indent(gfx9), '.else', ...indent(gfx803), '.endif'],
    ),
    '.endm',
  ];
}

/** An include file with these macros. Including it twice does no harm. */
export function macroText(intrinsics: readonly Intrinsic[]): string {
  const [header, ...definitions] = prelude.trimEnd().split(/\r?\n\r?\n/);
  const guarded = [definitions.join('\n\n'), ...intrinsics.flatMap(macro)];
  return [header, '', '.ifndef .Lfp16_generation', '', ...guarded, '', '.endif', ''].join('\n');
}
