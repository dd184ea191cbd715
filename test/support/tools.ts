import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, it } from 'vitest';

export function findTool(name) {
  for (const folder of (process.env.PATH ?? '').split(delimiter)) {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return join(folder, name);
    } catch {
      // Not in this folder.
    }
  }
  return undefined;
}

/** A `describe` for tests that need programs. Without them it skips loudly, or fails in CI. */
export function withTools(...names) {
  const missing = names.filter((name) => !findTool(name)).join(', ');
  if (!missing) return describe;
  return (title) => {
    if (process.env.WAVE64_REQUIRE_TOOLS) {
      it(title, () => {
        throw new Error(`needs ${missing}, which CI must install`);
      });
      return;
    }
    console.warn(`SKIPPED: "${title}" needs ${missing}, which is not installed`);
    it.skip(title, () => {});
  };
}
