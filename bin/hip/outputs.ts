// The files that a program's run is written to.
import { join, resolve } from 'node:path';
import { InputError } from '../../isa/errors.ts';
import type { Sink } from '../../sim/execute/sink.ts';
import type { Report } from '../../traces/report.ts';
import { checkOutputFolder, OutputFile } from '../frame/files.ts';
import type { Terminal } from '../frame/terminal.ts';
import { counted } from '../view/numbers.ts';
import { Capture, captureName } from './capture.ts';
import { LaunchChoice } from './choice.ts';
import type { KernelCall, LaunchEnd } from './launcher.ts';
import type { ExecFlags } from './options.ts';
import type { Runtime } from './runtime.ts';

const FILE_FLAGS = ['json'] as const;

function checkFlags(flags: ExecFlags, inputs: readonly string[]): void {
  const given = FILE_FLAGS.filter((flag) => flags[flag] !== undefined);
  const paths = [...given.map((flag) => flags[flag] as string), ...new Set(inputs)].map((path) =>
    resolve(path),
  );
  const timed = flags.counters && '--counters';
  const problems = [
    ...given.map(
      (flag) => flags[flag] === '-' && `--${flag} needs a file, since stdout is the program's`,
    ),
    new Set(paths).size < paths.length &&
      'an output would go to the same file as another, or over the program',
    flags.functional && timed && `${timed} needs the timing, which --functional leaves out`,
    (flags.kernel ?? flags.launch) &&
      !flags.capture &&
      '--kernel and --launch choose launches for --capture: add that',
  ].filter((problem) => typeof problem === 'string');
  if (problems.length > 0) throw new InputError(problems.map((message) => ({ message })));
}

/** Opens every file before the run, so that a bad path costs no time. Always call `discard`. */
export class Outputs {
  private readonly files = new Map<(typeof FILE_FLAGS)[number], OutputFile>();
  private readonly choice: LaunchChoice;
  private readonly captured = new Set<string>();

  constructor(
    private readonly flags: ExecFlags,
    inputs: readonly string[],
  ) {
    checkFlags(flags, inputs);
    this.choice = new LaunchChoice(flags.kernel, flags.launch);
    if (flags.capture !== undefined) checkOutputFolder(flags.capture);
    try {
      for (const flag of FILE_FLAGS) {
        const path = flags[flag];
        if (path !== undefined) this.files.set(flag, new OutputFile(path));
      }
    } catch (error) {
      this.discard();
      throw error;
    }
  }

  begin(
    call: KernelCall,
    runtime: Runtime,
  ): { sinks: Sink[]; end(outcome: LaunchEnd): void } | undefined {
    const number = this.choice.next(call);
    if (number === undefined) return undefined;
    const folder = this.flags.capture;
    const capture =
      folder === undefined
        ? undefined
        : new Capture(join(folder, captureName(call, number, this.captured)), call, runtime);
    return { sinks: [], end: (outcome) => capture?.finish(outcome) };
  }

  finish(report: Report, terminal: Terminal): void {
    const { capture, kernel, launch } = this.flags;
    this.files.get('json')?.write(`${JSON.stringify(report, undefined, 2)}\n`);
    for (const file of this.files.values()) file.finish();
    if (this.choice.chosen === 0 && (capture ?? kernel ?? launch) !== undefined) {
      terminal.tell('warning', 'the program made no launch that was chosen');
    } else if (capture !== undefined) {
      const [first] = this.captured;
      const hint = `try wave64 trace ${join(capture, first, 'launch.json')}`;
      terminal.tell('note', {
        message: `saved ${counted(this.captured.size, 'launch file')}`,
        hint,
      });
    }
  }

  discard(): void {
    for (const file of this.files.values()) file.discard();
  }
}
