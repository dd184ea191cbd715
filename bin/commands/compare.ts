import { InputError } from '../../isa/errors.ts';
import type { Job } from '../../sim/job.ts';
import { compareReports } from '../../traces/comparison.ts';
import type { Report } from '../../traces/report.ts';
import { checkFlagsApply, findSubjects, jobOf, type Subject } from '../run/jobs.ts';
import { readMachine } from '../run/machine.ts';
import { JOB_OPTIONS, LISTING_OPTION, OUTPUT_OPTIONS } from '../run/options.ts';
import { simulate } from '../run/simulate.ts';
import { viewComparison } from '../view/comparison.ts';
import { tellFailures } from '../view/findings.ts';
import { defineCommand, EXIT_FAILED, EXIT_OK } from './command.ts';

const { json, counters } = OUTPUT_OPTIONS;

export default defineCommand({
  usage: '<a> [b..]',
  summary: 'Run kernels that do the same job, and compare their cycles and throughput',
  details:
    "Each is a sample's name, a launch file or a code file, as for run. A group of samples " +
    'stands for all its members. Speed-ups are over the first.',
  options: { ...JOB_OPTIONS, json, counters, ...LISTING_OPTION },
  examples: [
    ['wave64 compare fma', 'A chain of multiply-adds in float, half and half2'],
    ['wave64 compare axpy-float axpy-half2 --size 4M --listing none', 'Two samples, in brief'],
    ['wave64 compare float.json half2.json --device radeon7', 'Your own launch files'],
  ],
  async run({ words, flags, terminal }) {
    if (flags.functional)
      throw new InputError('compare needs the timing, which --functional leaves out');
    const machine = await readMachine(flags, terminal);
    const subjects: Subject[] = [];
    for (const word of words) subjects.push(...(await findSubjects(word, terminal)));
    if (subjects.length < 2) {
      const hint = 'name two or more, or a group such as fma';
      throw new InputError({ message: `there is nothing to compare ${words[0]} with`, hint });
    }
    checkFlagsApply(subjects, flags);
    const jobs: Job[] = [];
    for (const subject of subjects)
      jobs.push(await jobOf(subject, flags, machine.target, terminal));

    const reports: Report[] = [];
    for (const job of jobs) {
      const options = { ...machine.optionsFor(job.program.target), profile: true };
      reports.push((await simulate(job, options, terminal)).report);
    }
    const comparison = compareReports(reports);
    if (flags.json) terminal.json(comparison);
    else terminal.print(viewComparison(comparison, flags, terminal));
    for (const [at, report] of reports.entries()) tellFailures(report, jobs[at].program, terminal);
    return reports.every(({ ok }) => ok) ? EXIT_OK : EXIT_FAILED;
  },
});
