// A lecturer's lab, checked before a student meets its mistakes.
import * as v from 'valibot';
import { type Diagnostic, InputError } from '../../isa/errors.ts';
import { ELEMENT_TYPES } from '../../sim/job.ts';
import { isObject } from '../../sim/launch/problems.ts';
import { deviceOf } from './cases.ts';
import { CLUES, LAB_FORMAT, type Lab } from './format.ts';
import { Random } from './random.ts';
import { DEVICE_FILE, HANDOUT_FILE } from './start.ts';
import { MARKER_FILE } from './submission.ts';
import { ANSWERS_FILE, fileOf } from './work.ts';

const NAME_RULE =
  'a name is up to 40 lower-case letters, digits and dashes, and starts with a letter';
const name = v.pipe(v.string(), v.regex(/^[a-z][a-z\d-]{0,39}$/, NAME_RULE));
const amount = v.pipe(v.number(), v.finite(), v.minValue(0));
const count = v.pipe(v.number(), v.integer(), v.minValue(1));
const numbers = v.array(v.number());
const sizes = v.union([count, v.pipe(v.array(count), v.minLength(1), v.maxLength(3))]);

const BUFFER = v.pipe(
  v.strictObject({
    type: v.picklist(ELEMENT_TYPES),
    values: numbers,
    expect: v.optional(numbers),
    rtol: v.optional(amount),
    atol: v.optional(amount),
  }),
  v.check(
    ({ values, expect = values }) => expect.length === values.length,
    'expect must be as long as values',
  ),
);

const SCALAR = v.pipe(v.record(v.picklist(ELEMENT_TYPES), v.number()), v.entries(1));

const CASE = v.pipe(
  v.strictObject({
    name: v.string(),
    grid: sizes,
    block: sizes,
    buffers: v.record(v.pipe(v.string(), v.regex(/^\w{1,40}$/)), BUFFER),
    args: v.array(v.union([v.string(), SCALAR], "it must be a buffer's name or such as {u32: 4}")),
    device: v.optional(v.record(v.string(), v.number())),
    timed: v.optional(v.boolean()),
  }),
  v.check(
    ({ args, buffers }) => args.every((each) => typeof each !== 'string' || each in buffers),
    'an argument names a buffer that is not there',
  ),
  v.check(
    ({ buffers }) => Object.values(buffers).some(({ expect }) => expect),
    'no buffer has "expect", so any kernel would pass',
  ),
);

const BUDGET = v.strictObject({
  title: v.string(),
  cycles: count,
  marks: amount,
  clues: v.optional(v.array(v.picklist(CLUES))),
  rule: v.optional(v.function()),
});

const PROBE = v.strictObject({
  title: v.string(),
  file: v.string(),
  least: v.number(),
  most: v.number(),
  head: v.array(v.string()),
  case: v.function(),
  row: v.function(),
});

const ANY_TASK = {
  name,
  title: v.string(),
  marks: amount,
  cases: v.function(),
  budgets: v.optional(v.array(BUDGET)),
  maxInstructions: v.optional(count),
};

const TASK = v.variant('kind', [
  v.strictObject({
    ...ANY_TASK,
    kind: v.optional(v.literal('kernel')),
    hip: v.optional(v.boolean()),
    probe: v.optional(PROBE),
  }),
  v.strictObject({
    ...ANY_TASK,
    kind: v.literal('scheduler'),
    kernel: v.string(),
    policy: v.optional(v.function()),
  }),
]);

const DEFINITION = v.strictObject({
  format: v.literal(LAB_FORMAT),
  name,
  title: v.string(),
  summary: v.string(),
  device: v.optional(v.record(v.string(), v.union([v.number(), v.string()]))),
  tasks: v.pipe(v.array(TASK), v.minLength(1)),
  questions: v.optional(v.array(v.strictObject({ name, marks: amount, ask: v.function() }))),
});

const ASKED = { text: v.string(), hint: v.optional(v.string()) };
const NUMBER_QUESTION = v.strictObject({
  ...ASKED,
  answer: v.pipe(v.number(), v.finite()),
  within: v.optional(amount),
});
const CHOICE_QUESTION = v.strictObject({
  ...ASKED,
  choices: v.pipe(v.array(v.string()), v.minLength(2), v.maxLength(26)),
});

const MOST_ISSUES = 20;

function shapeProblems(schema: v.GenericSchema, value: unknown, within: string): string[] {
  return (v.safeParse(schema, value).issues ?? []).slice(0, MOST_ISSUES).map((issue) => {
    const path = [within, v.getDotPath(issue)].filter(Boolean).join('.') || 'the default export';
    if (issue.type === 'strict_object' && issue.expected === 'never') {
      return `${path}: there is no such field`;
    }
    return `${path}: ${issue.received === 'undefined' ? 'this is needed' : issue.message}`;
  });
}

/** What is wrong with the value that one of the lab's functions gives. */
function resultProblems(
  call: () => unknown,
  within: string,
  schemaFor: (value: unknown) => v.GenericSchema,
): string[] {
  try {
    const value = call();
    return shapeProblems(schemaFor(value), value, within);
  } catch (error) {
    return [`${within} threw ${error}`];
  }
}

function fileProblems({ tasks, starter }: Lab): string[] {
  const needed = tasks.flatMap((task) => [
    fileOf(task),
    (task.kind === 'scheduler' ? task.kernel : task.probe?.file) ?? [],
  ]);
  const launchFiles = tasks.map((task) => `${task.name}.json`);
  const written = [MARKER_FILE, DEVICE_FILE, HANDOUT_FILE, ANSWERS_FILE, ...launchFiles];
  const all = [...written, ...Object.keys(starter)];
  return [
    ...needed
      .flat()
      .flatMap((file) => (Object.hasOwn(starter, file) ? [] : `starter/${file} is missing`)),
    ...all.flatMap((file, at) =>
      all.indexOf(file) < at ? `two files would be named ${file}` : [],
    ),
  ];
}

function contentProblems(lab: Lab): string[] {
  const { tasks, questions = [] } = lab;
  const cases = v.pipe(v.array(CASE), v.minLength(1));
  const asked = (value: unknown): v.GenericSchema =>
    isObject(value) && 'choices' in value ? CHOICE_QUESTION : NUMBER_QUESTION;
  const names = questions.map((question) => question.name);
  return [
    ...fileProblems(lab),
    ...(tasks.some((task) => task.name === 'questions')
      ? ['a task cannot be named questions']
      : []),
    ...names.flatMap((each, at) =>
      names.indexOf(each) < at ? `two questions are named ${each}` : [],
    ),
    ...tasks.flatMap((task, at) =>
      resultProblems(
        () => task.cases(new Random()),
        `tasks.${at}.cases()`,
        () => cases,
      ),
    ),
    ...questions.flatMap(({ ask }, at) =>
      resultProblems(() => ask(new Random()), `questions.${at}.ask()`, asked),
    ),
  ];
}

/** `definition` is what `file` exports. */
export function validLab(
  definition: unknown,
  texts: Pick<Lab, 'handout' | 'starter'>,
  file: string,
): Lab {
  const refuse = (messages: readonly string[]): void => {
    const problems: Diagnostic[] = messages.map((message) => ({ file, message }));
    if (problems.length > 0) throw new InputError(problems);
  };
  const format = isObject(definition) ? definition.format : undefined;
  if (typeof format === 'number' && format > LAB_FORMAT) {
    refuse([`this lab is of format ${format}, and this wave64 reads format ${LAB_FORMAT}`]);
  }
  refuse(shapeProblems(DEFINITION, definition, ''));
  const lab = { ...(definition as Lab), ...texts };
  refuse(contentProblems(lab));
  deviceOf(lab);
  return lab;
}
