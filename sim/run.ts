// A job from start to end: its buffers, its launches in order, then its expectations.
import { type Diagnostic, didYouMean, InputError } from '../isa/errors.ts';
import { findKernel, type LoadedProgram } from '../isa/load.ts';
import { LANES } from '../isa/targets.ts';
import { sizeOf } from './data/elements.ts';
import { checkExpectation, type ExpectationResult } from './data/expect.ts';
import { type Finding, KernelFault } from './execute/fault.ts';
import { combineSinks, type Sink } from './execute/sink.ts';
import {
  type Allocation,
  Gpu,
  type GpuOptions,
  type Launch,
  type LaunchRequest,
  type Module,
} from './gpu.ts';
import type { ElementType, Job, JobLaunch } from './job.ts';
import type { PlacedLaunch } from './launch/launches.ts';
import type { Device } from './timing/device.ts';
import { defaultDevice } from './timing/devices.ts';
import { LaunchTotals } from './totals.ts';
import { warningsFor } from './warnings.ts';

/** A sink that hears every launch, and says what it found wrong. */
export interface Checker extends Sink {
  readonly findings: readonly Finding[];
}

export interface RunOptions extends GpuOptions {
  /** The default is the first for the code's target. */
  readonly device?: Device;
  readonly checkers?: readonly Checker[];
  /** Sinks for one entry of `job.launches`. They hear all its repeats. */
  readonly sinks?: (entry: number) => readonly Sink[];
  /** Counts the waves that end, so that `progress` moves within a launch. */
  readonly trackProgress?: boolean;
}

export interface RunBuffer {
  readonly name: string;
  readonly type: ElementType;
  readonly count: number;
  readonly shape?: readonly number[];
  /** A view of device memory, good until the run goes on. */
  readonly bytes: () => Uint8Array;
}

export interface RunResult {
  readonly job: Job;
  readonly device: Device;
  /** One for each entry of `job.launches` that has begun. */
  readonly launches: readonly LaunchTotals[];
  readonly buffers: readonly RunBuffer[];
  /** Empty if a fault stopped the run. */
  readonly expectations: readonly ExpectationResult[];
  /** The checkers' findings, then the fault if there was one. */
  readonly findings: readonly Finding[];
  readonly warnings: readonly Diagnostic[];
  /** Whether every launch ran to its end. */
  readonly complete: boolean;
}

/** What a launch costs besides its instructions, so that many tiny ones still pause. */
const INSTRUCTIONS_A_LAUNCH = 100;

export function wavesOf({ grid, block }: JobLaunch): number {
  return grid[0] * grid[1] * grid[2] * Math.ceil((block[0] * block[1] * block[2]) / LANES);
}

/** A run that pauses whenever its driver likes. Making one throws if any launch is wrong. */
export class JobRun {
  readonly device: Device;
  /** The assembler's or compiler's, and instructions that the kernels could reach and would stop at. */
  readonly warnings: readonly Diagnostic[];
  private readonly gpu: Gpu;
  private readonly module: Module;
  private readonly allocations = new Map<string, Allocation>();
  private readonly requests: readonly LaunchRequest[];
  private readonly totals: LaunchTotals[] = [];
  private entry = 0;
  private sink: Sink | undefined;
  private current: Launch | undefined;
  private fault: Finding | undefined;
  private wavesEnded = 0;

  constructor(
    readonly job: Job,
    private readonly options: RunOptions = {},
  ) {
    const { program, buffers, launches } = job;
    this.device = options.device ?? defaultDevice(program.target);
    this.gpu = new Gpu(this.device, options);
    this.module = this.gpu.load(program);
    for (const [name, { type, count }] of Object.entries(buffers)) {
      this.allocations.set(name, this.gpu.allocate(name, count * sizeOf(type)));
    }
    for (const name of Object.keys(job.expect ?? {})) this.allocationOf(name);
    this.requests = this.validate(launches);
    const kernels = launches.map(({ kernel }) => findKernel(program, kernel));
    const ofKernels = [...new Set(kernels)].flatMap((kernel) => {
      const own = launches.filter((_, entry) => kernels[entry] === kernel);
      return warningsFor(program, kernel, own);
    });
    this.warnings = [...((program as Partial<LoadedProgram>).warnings ?? []), ...ofKernels];
    for (const [name, { initialise }] of Object.entries(buffers)) {
      initialise?.(this.gpu.bytes(this.allocationOf(name)));
    }
  }

  private allocationOf(name: string): Allocation {
    const allocation = this.allocations.get(name);
    if (allocation) return allocation;
    const hint = didYouMean(name, this.allocations.keys());
    throw new InputError({ message: `there is no buffer "${name}"`, hint });
  }

  private requestFor({ kernel, grid, block, lds, registers, args }: JobLaunch): LaunchRequest {
    const resolved = args.map((argument) => {
      if (argument.kind !== 'buffer') return argument;
      const { name, offset = 0 } = argument;
      const address = this.allocationOf(name).address + BigInt(offset);
      return { kind: 'pointer', address, name } as const;
    });
    return { kernel, grid, block, lds, registers, args: resolved };
  }

  private validate(launches: readonly PlacedLaunch[]): LaunchRequest[] {
    const problems: Diagnostic[] = [];
    const requests = launches.flatMap((launch) => {
      try {
        const request = this.requestFor(launch);
        this.gpu.validate(this.module, request);
        return [request];
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const place = launch.place?.();
        const placed = (problem: Diagnostic): Diagnostic =>
          (place?.file ?? place?.source) && problem.line === undefined
            ? { ...problem, ...place }
            : problem;
        problems.push(...error.diagnostics.map(placed));
        return [];
      }
    });
    if (problems.length > 0) throw new InputError(problems);
    return requests;
  }

  get ended(): boolean {
    return this.fault !== undefined || this.entry === this.requests.length;
  }

  get waveInstructions(): number {
    const earlier = this.totals.reduce((sum, totals) => sum + totals.waveInstructions, 0);
    return earlier + (this.current?.dispatch.executed ?? 0);
  }

  /** The share of the job's waves that have ended, from 0 to 1. */
  get progress(): number {
    if (this.ended) return 1;
    const all = this.job.launches.reduce(
      (sum, each) => sum + wavesOf(each) * (each.repeat ?? 1),
      0,
    );
    return this.totals.reduce((sum, totals) => sum + totals.waves, this.wavesEnded) / all;
  }

  /** Runs about that many more wave-instructions; true once the job has ended. */
  advance(instructions: number): boolean {
    for (let left = instructions; left > 0 && !this.ended; ) {
      this.current ??= this.startLaunch();
      const launch = this.current;
      const before = launch.dispatch.executed;
      try {
        if (!launch.advance(left)) return false;
      } catch (error) {
        if (!(error instanceof KernelFault)) throw error;
        this.fault = error.finding;
      }
      left -= launch.dispatch.executed - before + INSTRUCTIONS_A_LAUNCH;
      this.endLaunch(launch);
    }
    return this.ended;
  }

  private startLaunch(): Launch {
    const { entry } = this;
    if (!this.totals[entry]) {
      const { checkers = [], sinks, trackProgress } = this.options;
      const counter: Sink = { waveEnd: () => this.wavesEnded++ };
      const all = [...checkers, ...(sinks?.(entry) ?? []), ...(trackProgress ? [counter] : [])];
      this.sink = combineSinks(all);
    }
    return this.gpu.start(this.module, this.requests[entry], this.sink);
  }

  private endLaunch(launch: Launch): void {
    const { entry, totals } = this;
    if (totals[entry]) totals[entry].add(launch);
    else totals[entry] = new LaunchTotals(launch);
    if (totals[entry].launches >= (this.job.launches[entry].repeat ?? 1)) this.entry++;
    this.current = undefined;
    this.wavesEnded = 0;
  }

  /** Covers the launches that have ended. Expectations are checked once they all have. */
  result(): RunResult {
    const { job, device, warnings, fault } = this;
    const buffers = Object.entries(job.buffers).map(([name, { type, count, shape }]) => {
      const bytes = (): Uint8Array => this.gpu.bytes(this.allocationOf(name));
      return { name, type, count, shape, bytes };
    });
    const complete = this.ended && !fault;
    const expected = new Map(Object.entries(complete ? (job.expect ?? {}) : {}));
    const expectations = buffers.flatMap(({ name, type, bytes }) => {
      const expectation = expected.get(name);
      return expectation ? [checkExpectation({ name, type, bytes: bytes() }, expectation)] : [];
    });
    const found = (this.options.checkers ?? []).flatMap((checker) => checker.findings);
    const findings = fault ? [...found, fault] : found;
    return {
      job,
      device,
      launches: this.totals,
      buffers,
      expectations,
      findings,
      warnings,
      complete,
    };
  }
}
