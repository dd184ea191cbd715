// Each student's own questions: the file that asks them, and the marking of its answers.
import { type Diagnostic, didYouMean } from '../../isa/errors.ts';
import { parseNumber } from '../../sim/data/elements.ts';
import type { Lab } from './format.ts';
import { itemOf } from './marking.ts';
import { studentRandom } from './random.ts';
import type { Item, PartResult } from './result.ts';
import { ANSWERS_FILE } from './work.ts';

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const LINE_WIDTH = 96;
const LONGEST_LINE = 1000;

export interface PosedQuestion {
  readonly name: string;
  readonly marks: number;
  readonly text: string;
  /** In this student's order. */
  readonly choices?: readonly string[];
  /** A number, or a choice's letter. */
  readonly answer: number | string;
  readonly within?: number;
  readonly hint?: string;
}

export function poseQuestions(lab: Lab, student: string): PosedQuestion[] {
  return (lab.questions ?? []).map(({ name, marks, ask }) => {
    const asked = ask(studentRandom(lab.name, student));
    if (!('choices' in asked)) return { name, marks, ...asked };
    const choices = studentRandom(lab.name, student, name).shuffle(asked.choices);
    return { name, marks, ...asked, choices, answer: LETTERS[choices.indexOf(asked.choices[0])] };
  });
}

function comment(text: string, first = '', rest = ' '.repeat(first.length)): string[] {
  const width = LINE_WIDTH - first.length;
  const lines = text.match(new RegExp(`\\S(?:.{0,${width - 1}}(?=\\s|$)|\\S*)`, 'g')) ?? [];
  return lines.map((line, at) => `# ${at === 0 ? first : rest}${line}`);
}

export function answersFile(lab: Lab, student: string): string {
  const head = comment(
    `${lab.title}: the questions for ${student}. Other students have other numbers. ` +
      'Write a number, or the letter of a choice, after each =.',
  );
  const asked = poseQuestions(lab, student).flatMap(({ name, text, choices = [] }) => [
    '',
    ...comment(text),
    ...choices.flatMap((choice, at) => comment(choice, `  ${LETTERS[at]}) `)),
    `${name} =`,
  ]);
  return `${[...head, ...asked].join('\n')}\n`;
}

interface Given {
  readonly text: string;
  readonly line: number;
  readonly source: string;
}

/** By lower-case name. A name may be there more than once. */
function readAnswers(text: string): Map<string, Given[]> {
  const answers = new Map<string, Given[]>();
  for (const [at, whole] of text.split('\n').entries()) {
    const source = whole.slice(0, LONGEST_LINE);
    const [, name, value] = /^([\w-]+)\s*[=:]([^#]*)/.exec(source.trim()) ?? [];
    if (!value?.trim()) continue;
    const earlier = answers.get(name.toLowerCase()) ?? [];
    answers.set(
      name.toLowerCase(),
      [earlier[0] ?? [], { text: value.trim(), line: at + 1, source }].flat(),
    );
  }
  return answers;
}

/** As people write one: `1,024`, `1 024 cycles`, `37.5%`, `37,5`, `0x3c00`. */
function numberIn(text: string): number | undefined {
  const plain = text
    .replace('\u2212', '-')
    .replace(/\s*%$|\s+\p{L}[\p{L}/ ]*$/u, '')
    .replace(/^-?[1-9]\d{0,2}(?:[,\s_']\d{3})+(?=\.|$)/, (digits) => digits.replace(/[^-\d]/g, ''))
    .replace(/^(-?\d+),(\d+)$/, '$1.$2');
  const value = parseNumber(plain);
  return value === undefined ? undefined : Number(value);
}

/** Why an answer earns nothing, if it does not. */
function fault({ choices, answer, within = 0 }: PosedQuestion, text: string): string | undefined {
  if (typeof answer === 'string') {
    const letter = /^\(?([a-z])[).]?$/.exec(text.toLowerCase())?.[1];
    const last = LETTERS[(choices?.length ?? 1) - 1];
    if (!letter || letter > last) return `this is not a letter from a to ${last}`;
    return letter === answer ? undefined : `${letter} is not right`;
  }
  const value = numberIn(text);
  if (value === undefined) return 'this is not a number';
  return Math.abs(value - answer) <= within + Number.EPSILON * Math.abs(answer)
    ? undefined
    : `${value} is not right`;
}

function markQuestion(
  question: PosedQuestion,
  answers: Map<string, Given[]>,
  strays: string[],
): Item {
  const { name, marks, hint } = question;
  const about = { id: `questions.${name}`, title: name, outOf: marks };
  const [first, again] = answers.get(name) ?? [];
  if (!first) {
    const stray = strays.find((each) => didYouMean(each, [name]));
    const summary = stray ? `not answered, though there is a line for "${stray}"` : 'not answered';
    return itemOf({ ...about, summary }, [], false);
  }
  const { line, source } = again ?? first;
  const message = again
    ? `it is answered twice: first on line ${first.line}`
    : fault(question, first.text);
  if (!message) return itemOf({ ...about, summary: 'right' }, []);
  const problem: Diagnostic = { file: ANSWERS_FILE, line, source, message, hint };
  return itemOf({ ...about, summary: 'wrong' }, [problem]);
}

export function checkQuestions(lab: Lab, student: string, text = ''): PartResult {
  const answers = readAnswers(text);
  const questions = poseQuestions(lab, student);
  const strays = [...answers.keys()].filter((key) => !questions.some(({ name }) => name === key));
  const items = questions.map((question) => markQuestion(question, answers, strays));
  return { name: 'questions', title: 'Questions', file: ANSWERS_FILE, items };
}
