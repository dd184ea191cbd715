// The library's entry point. The package exports only the first half, which is a promise for good.
export * from './library/published.ts';
export * from './library/workbench/index.ts';
