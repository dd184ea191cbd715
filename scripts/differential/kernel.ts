// Random kernels: branches, loops, private arrays, calls and LDS around random expressions.
import { Expressions, type Variable } from './expressions.ts';
import prelude from './prelude.h?raw';
import { Random } from './random.ts';
import {
  bitsOf,
  elementOf,
  INPUTS_DECLARATION,
  lengthOf,
  POOL,
  SCALARS,
  THREADS,
  VECTORS,
} from './values.ts';

export interface RandomKernel {
  readonly name: string;
  readonly text: string;
  /** The bytes in a value of each row of its output. A row has room for 8 bytes a thread. */
  readonly rows: readonly number[];
  readonly barriers: number;
}

const VARIABLES = 4;
const STATEMENTS = 7;
const ATOMICS = ['add', 'sub', 'and', 'or', 'xor', 'min', 'max'];
const COUNTERS = 8;

const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** The statements of one function. */
class Body {
  readonly expressions: Expressions;
  /** The variables assigned since this was last cleared. */
  readonly changed = new Set<Variable>();
  readonly rows: number[] = [];
  barriers = 0;
  private readonly assignable: Variable[] = [];
  private readonly privateArrays: Expressions['arrays'] = [];
  private names = 0;

  constructor(private readonly random: Random) {
    this.expressions = new Expressions(random, random.pick([0, 0.2, 0.5, 1]));
  }

  variable(type: string): Variable {
    const variable = { name: `v${this.names++}`, type };
    this.assignable.push(variable);
    this.expressions.variables.push(variable);
    return variable;
  }

  declare(type: string): string {
    const value = lengthOf(type) > 1 ? this.expressions.of(type, 0) : this.expressions.load(type);
    return `${type} ${this.variable(type).name} = ${value};`;
  }

  /** Short ones stay in registers, where they are indexed; long ones go to scratch memory. */
  declareArray(): string[] {
    const type = this.usedType();
    const array = { name: `a${this.names++}`, type, length: this.random.pick([3, 4, 8, 13, 40]) };
    this.privateArrays.push(array);
    this.expressions.arrays.push(array);
    const { name, length } = array;
    return [
      `${type} ${name}[${length}];`,
      `for (u32 i = 0; i < ${length}; i++) ${name}[i] = in->${type}s[(t + 7 * i) % ${POOL}];`,
    ];
  }

  statement(nesting: number, inLoop = false): string[] {
    const { random, expressions } = this;
    const nested = nesting > 0 ? 1 : 0;
    const block = (): string[] => indent(this.statement(nesting - 1, inLoop));
    const test = (): string => `if (${expressions.condition(1)})`;
    return random.choose([
      [8, () => [this.assignment(nesting + 2)]],
      [this.privateArrays.length > 0 ? 2 : 0, () => [this.arrayStore()]],
      [nested, () => [`${test()} {`, ...block(), '}']],
      [nested, () => [`${test()} {`, ...block(), '} else {', ...block(), '}']],
      [2 * nested, () => this.loop(nesting)],
      [nested, () => this.switchStatement(inLoop)],
      [inLoop ? 3 : 0, () => [`${test()} ${random.pick(['break', 'continue'])};`]],
    ]);
  }

  /** Each thread writes one entry of a new array in LDS, which all may read from then on. */
  share(): string[] {
    const type = this.usedType();
    const name = `s${this.names++}`;
    const lines = [
      `SHARED ${type} ${name}[THREADS];`,
      this.phase(`${name}[t] = ${this.expressions.of(type, 1)}`),
    ];
    this.expressions.arrays.push({ name, type, length: THREADS });
    return [...lines, this.result(type, `${name}[(t * 5 + 33) % THREADS]`)];
  }

  /** All threads apply one operation to a few counters, so that their order cannot matter. */
  atomics(): string[] {
    const { random, expressions } = this;
    const type = random.pick(['i32', 'u32', 'i64', 'u64']);
    const name = `s${this.names++}`;
    const counter = `&${name}[(t + ${expressions.of('u32', 0)}) % ${COUNTERS}]`;
    const operands = `${counter}, ${expressions.of(type, 1)}, __ATOMIC_RELAXED`;
    return [
      `SHARED ${type} ${name}[THREADS];`,
      this.phase(`${name}[t] = ${expressions.load(type)}`),
      this.phase(`__atomic_fetch_${random.pick(ATOMICS)}(${operands})`),
      this.result(type, `${name}[t]`),
    ];
  }

  /** Writes out what has changed, so that the first wrong row points at one statement. */
  results(): string[] {
    const lines = [...this.changed].flatMap(({ name, type }) =>
      Array.from({ length: lengthOf(type) }, (_, lane) =>
        this.result(type, lengthOf(type) === 1 ? name : `${name}[${lane}]`),
      ),
    );
    this.changed.clear();
    return lines;
  }

  result(type: string, value: string): string {
    this.rows.push(bitsOf(type) / 8);
    return `RESULT(${this.rows.length - 1}, ${value});`;
  }

  usedType(): string {
    return elementOf(this.random.pick(this.assignable).type);
  }

  private phase(statement: string): string {
    return `PHASE(${this.barriers++}, (${statement}));`;
  }

  private assignment(depth: number): string {
    const variable = this.random.pick(this.assignable);
    this.changed.add(variable);
    return `${variable.name} = ${this.expressions.of(variable.type, depth)};`;
  }

  private arrayStore(): string {
    const { name, type, length } = this.random.pick(this.privateArrays);
    return `${name}[${this.expressions.of('u32', 1)} % ${length}] = ${this.expressions.of(type, 1)};`;
  }

  private loop(nesting: number): string[] {
    const { expressions } = this;
    const name = `i${this.names++}_`;
    const head = `for (u32 ${name} = ${expressions.of('u32', 0)} % 6; ${name} > 0; ${name}--) {`;
    expressions.variables.push({ name, type: 'u32' });
    const body = [...this.statement(nesting - 1, true), ...this.statement(0, true)];
    expressions.variables.pop();
    return [head, ...indent(body), '}'];
  }

  private switchStatement(inLoop: boolean): string[] {
    const head = `switch (${this.expressions.of('u32', 1)} % 5) {`;
    const cases = ['case 0:', 'case 2:', 'default:'].flatMap((label) => [
      label,
      ...indent([...this.statement(0, inLoop), ...(this.random.chance(0.7) ? ['break;'] : [])]),
    ]);
    return [head, ...cases, '}'];
  }
}

function randomType(random: Random): string {
  return random.choose([
    [4, () => random.pick(SCALARS)],
    [2, () => random.pick(['f16', 'f32', 'f16x2', 'u32', 'i32'])],
    [1, () => random.pick(VECTORS)],
  ]);
}

function calledFunction(random: Random, name: string, caller: Body): string[] {
  const body = new Body(random);
  const type = caller.usedType();
  const parameters = [type, randomType(random)];
  const list = parameters.map((each) => `${each} ${body.variable(each).name}`).join(', ');
  caller.expressions.callees.push({ name, type, parameters });
  return [
    `CALLED ${type} ${name}(const Inputs* in, u32 t, ${list}) {`,
    ...indent([...body.statement(1), `return ${body.expressions.of(type, 2)};`]),
    '}',
  ];
}

/** The same seed always gives the same kernel. */
export function randomKernel(seed: number): RandomKernel {
  const random = new Random(seed);
  const name = `kernel${seed}`;
  const body = new Body(random);
  const lines = ['u32 t = THREAD;'];
  for (let count = 0; count < VARIABLES; count++) lines.push(body.declare(randomType(random)));
  if (random.chance(0.4)) lines.push(...body.declareArray());
  const callee = random.chance(0.4) ? calledFunction(random, `called${seed}`, body) : [];
  for (let count = 0; count < STATEMENTS; count++) {
    const statement = random.choose([
      [20, () => body.statement(2)],
      [2, () => body.share()],
      [1, () => body.atomics()],
    ]);
    lines.push(...statement, ...body.results());
  }
  const last = body.usedType();
  lines.push(body.result(last, body.expressions.of(last, 2)));
  const text = [...callee, `KERNEL(${name}) {`, ...indent(lines), '}'].join('\n');
  return { name, text, rows: body.rows, barriers: body.barriers };
}

/** One file for both machines. On the host it reads the inputs and writes each kernel's output. */
export function sourceFile(kernels: readonly RandomKernel[]): string {
  const runs = kernels.map(
    ({ name, rows, barriers }) => `  run(${name}, ${rows.length}, ${barriers});`,
  );
  return `#define THREADS ${THREADS}
${prelude}
${INPUTS_DECLARATION}

${kernels.map((kernel) => kernel.text).join('\n\n')}

#ifndef __HIP__
#include <stdio.h>
#include <stdlib.h>
static Inputs inputs;
static void run(void (*kernel)(const Inputs*, u64*), u32 rows, u32 barriers) {
  u64* out = (u64*)calloc(rows * THREADS, sizeof(u64));
  for (phase = 0; phase <= barriers; phase++)
    for (THREAD = 0; THREAD < THREADS; THREAD++) kernel(&inputs, out);
  fwrite(out, sizeof(u64), rows * THREADS, stdout);
  free(out);
}
int main() {
  if (fread(&inputs, sizeof inputs, 1, stdin) != 1) return 1;
${runs.join('\n')}
}
#endif
`;
}
