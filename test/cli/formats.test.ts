// Files of each released format, kept as they were written. Never regenerate them.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith, wave64 } from '../support/cli.ts';

const SAVED = 'test/fixtures/saved';

test('a device file of version 1 keeps every parameter', async () => {
  const path = `${SAVED}/device-version-1.json`;
  const { schema: _, ...written } = JSON.parse(readFileSync(path, 'utf8'));
  const { stdout } = await wave64(['devices', path, '--json']);
  expect(JSON.parse(stdout)).toMatchObject(written);
});

test('a submission of version 1 keeps its student and earns its marks', async () => {
  const at = folderWith({});
  await wave64(['lab', 'grade', `${SAVED}/submissions`, '--out', at('grades')]);
  // It answers the first task alone, which is worth 5 of the lab's 20.
  expect(readFileSync(at('grades/gradebook.csv'), 'utf8')).toContain(',student-001,waves,5,20,');
});
