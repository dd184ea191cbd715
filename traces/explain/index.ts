export { type CompareOptions, compareJobs, type Entrant } from './compare-jobs.ts';
export * from './types.ts';
