// The work that students might hand in, for the tests and the grading benchmark.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Lab } from '../../kernels/labs/format.ts';
import { answersFile, poseQuestions } from '../../kernels/labs/questions.ts';
import { starterFiles } from '../../kernels/labs/start.ts';
import { ANSWERS_FILE } from '../../kernels/labs/work.ts';

const SOLUTIONS = 'test/labs/solutions';

export function rightAnswers(lab: Lab, student: string): string {
  return poseQuestions(lab, student).reduce(
    (text, { name, answer }) => text.replace(`\n${name} =`, `$& ${answer}`),
    answersFile(lab, student),
  );
}

export function modelWork(lab: Lab, student: string): Map<string, string> {
  const folder = join(SOLUTIONS, lab.name);
  const work = new Map(starterFiles(lab, student));
  for (const name of readdirSync(folder)) work.set(name, readFileSync(join(folder, name), 'utf8'));
  return work.set(ANSWERS_FILE, rightAnswers(lab, student));
}

export function hipAnswers(): string {
  return readFileSync(join(SOLUTIONS, 'answers.hip'), 'utf8');
}
