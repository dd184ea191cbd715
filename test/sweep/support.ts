import { afterEach, beforeEach, expect, vi } from 'vitest';
import { folderWith, wave64 } from '../support/cli.ts';

/** Keeps each test's journals out of the user's cache, for child processes too. */
export function useOwnCache() {
  beforeEach(() => {
    vi.stubEnv('WAVE64_CACHE', folderWith()());
  });
  afterEach(() => {
    vi.unstubAllEnvs();
  });
}

export async function sweep(line, status = 0) {
  const result = await wave64(`sweep ${line} --json --jobs 1`);
  expect(result.status, result.stderr).toBe(status);
  return JSON.parse(result.stdout);
}
