// What a sample is, and how its description becomes a job.
import { type Diagnostic, didYouMean, InputError } from '../../isa/errors.ts';
import { loadProgram } from '../../isa/load.ts';
import { DEFAULT_TARGET, TARGETS, type Target } from '../../isa/targets.ts';
import type { Job } from '../../sim/job.ts';
import gfx803Prelude from './asm/gfx803.inc?raw';

type Values = Readonly<Record<string, number>>;

export interface SampleOptions {
  readonly size?: number;
  readonly target?: Target;
  /** Values for the sample's `constants`. Any other name is an error. */
  readonly defines?: Values;
  /** Chooses the inputs. Variants of one job get the same values from the same seed. */
  readonly seed?: number;
}

/** A whole number that users may set. */
export interface Constant {
  readonly meaning: string;
  readonly default: number;
  readonly min: number;
  readonly max: number;
}

interface Description {
  readonly name: string;
  readonly summary: string;
  /** What the size counts, in the plural. */
  readonly unit: string;
  readonly defaultSize: number;
  readonly maxSize: number;
}

export interface Sample extends Description {
  readonly targets: readonly Target[];
  readonly constants: Readonly<Record<string, Constant>>;
  /** The very text that `job` assembles for these options. It needs no other file. */
  source(options?: SampleOptions): string;
  job(options?: SampleOptions): Job;
}

/** Samples that do the same job on the same inputs, the baseline first. */
export interface SampleGroup {
  readonly name: string;
  readonly summary: string;
  readonly samples: readonly Sample[];
}

/** A user's options, checked and with the defaults filled in. */
export interface Choices {
  readonly size: number;
  readonly target: Target;
  readonly constants: Values;
  readonly seed: number;
}

export type Plan = Omit<Job, 'name' | 'program'>;

export interface Recipe extends Description {
  readonly constants?: Readonly<Record<string, Constant>>;
  /** What the code uses that gfx803 lacks, if it cannot run there. */
  readonly needsGfx9For?: string;
  readonly text: string;
  /** Other code for gfx803, where the prelude's macros would not be a fair lowering. */
  readonly gfx803Text?: string;
  /** Symbols of the text that make it this variant, and so are not the user's to set. */
  readonly symbols?: Values;
  plan(choices: Choices): Plan;
}

const MAX_SEED = 2 ** 32 - 1;

function outOfRange(what: string, value: number, min: number, max: number): Diagnostic[] {
  if (Number.isInteger(value) && value >= min && value <= max) return [];
  return [{ message: `${what} must be a whole number from ${min} to ${max}, not ${value}` }];
}

function constantProblems(recipe: Recipe, name: string, value: number): Diagnostic[] {
  const constants = recipe.constants ?? {};
  if (Object.hasOwn(constants, name)) {
    const { min, max } = constants[name];
    return outOfRange(`${name} of ${recipe.name}`, value, min, max);
  }
  const known = Object.keys(constants);
  const hint = didYouMean(name, known) ?? `it has ${known.join(', ') || 'none'}`;
  return [{ message: `${recipe.name} has no constant ${name}`, hint }];
}

function choose(recipe: Recipe, options: SampleOptions): Choices {
  const { size = recipe.defaultSize, target = DEFAULT_TARGET, defines = {}, seed = 1 } = options;
  const problems = [
    ...outOfRange(`the size of ${recipe.name}, in ${recipe.unit},`, size, 1, recipe.maxSize),
    ...outOfRange('the seed', seed, 0, MAX_SEED),
    ...Object.entries(defines).flatMap(([name, value]) => constantProblems(recipe, name, value)),
  ];
  if (target === 'gfx803' && recipe.needsGfx9For) {
    problems.push({
      message: `${recipe.name} needs ${recipe.needsGfx9For}, which gfx803 does not have`,
      hint: 'use a gfx900 or gfx906 device',
    });
  }
  if (problems.length > 0) throw new InputError(problems);
  const defaults = Object.entries(recipe.constants ?? {}).map(([name, it]) => [name, it.default]);
  return { size, target, seed, constants: { ...Object.fromEntries(defaults), ...defines } };
}

/** Writes the values into the text's own defaults, so that a printed copy behaves the same. */
function sourceOf(recipe: Recipe, { size, target, constants }: Choices): string {
  const text =
    target === 'gfx803' ? gfx803Prelude + (recipe.gfx803Text ?? recipe.text) : recipe.text;
  const symbols = new Map(Object.entries({ ODD: size % 2, ...recipe.symbols, ...constants }));
  return text.replace(/^\.set (\w+), \d+ */gm, (line, name: string) =>
    symbols.has(name) ? `.set ${name}, ${symbols.get(name)} `.padEnd(line.length) : line,
  );
}

export function defineSample(recipe: Recipe): Sample {
  const { name, summary, unit, defaultSize, maxSize, constants = {} } = recipe;
  return {
    name,
    summary,
    unit,
    defaultSize,
    maxSize,
    constants,
    targets: TARGETS.filter((target) => target !== 'gfx803' || !recipe.needsGfx9For),
    source: (options = {}) => sourceOf(recipe, choose(recipe, options)),
    job(options = {}): Job {
      const choices = choose(recipe, options);
      const { target } = choices;
      const program = loadProgram(sourceOf(recipe, choices), { name: `${name}.s`, target });
      return { name, program, ...recipe.plan(choices) };
    },
  };
}
