import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { decodeTrace, encodeTrace, unpack } from '../../traces/export/saved-trace.ts';
import { RunRecorder } from '../../traces/timeline/recording.ts';
import { STATES } from '../../traces/timeline/states.ts';
import { extentOf } from '../../traces/timeline/timeline.ts';
import { folderWith, wave64 } from '../support/cli.ts';
import { heardBy, twoLoads } from './support.ts';

const VERSION_1 = readFileSync('test/fixtures/saved/version-1.wave64');
const TEXT = gunzipSync(VERSION_1).toString();

function changed(change) {
  const document = JSON.parse(TEXT);
  change(document, document.runs[0].launches[0].timeline);
  return Buffer.from(JSON.stringify(document));
}

describe('a saved trace', () => {
  test('opens as it was recorded', async () => {
    const recorder = new RunRecorder(1);
    const recording = recorder.recording(await heardBy(twoLoads(3), recorder.sinks));
    expect(decodeTrace(encodeTrace({ runs: [recording] }), 't').runs).toEqual([recording]);
  });

  test('is what --save-trace writes, and --json opens too', async () => {
    const path = folderWith()('t.wave64');
    const { stdout } = await wave64(`trace half-scale --json --save-trace ${path}`);
    const report = JSON.parse(stdout);
    expect(decodeTrace(readFileSync(path), path).runs[0].report).toEqual(report);
    expect(decodeTrace(Buffer.from(stdout), 'stdout').runs).toEqual([{ report }]);
  });

  test.each([
    ['as it was written', VERSION_1],
    ['unpacked', Buffer.from(TEXT)],
    [
      'saved again on Windows',
      Buffer.from(`\uFEFF${JSON.stringify(JSON.parse(TEXT), null, '\t').replaceAll('\n', '\r\n')}`),
    ],
    [
      'with its states numbered otherwise',
      changed((_, { states, waves }) => {
        states.reverse();
        for (const { spans } of waves)
          spans.state = spans.state.map((each) => states.length - 1 - each);
      }),
    ],
  ])('of version 1 still opens, %s', (_, bytes) => {
    const [{ report, launches }] = decodeTrace(bytes, 't').runs;
    const [{ timeline, stepping }] = launches;
    expect(report.name).toBe('half-scale');
    expect(extentOf(timeline)[1]).toBe(report.cycles);
    expect(STATES[timeline.spans.state.at(-1)]).toBe('scalar');
    expect(stepping.steps).toHaveLength(16);
  });

  test.each([
    [
      'version 2, and this wave64 reads 1',
      changed((document) => Object.assign(document, { version: 2 })),
    ],
    ['cut short', VERSION_1.subarray(0, 500)],
    ['not a saved trace', Buffer.from('{"launches": []}')],
    ['not a saved trace', Buffer.from('')],
    ['damaged at runs.0.report', changed(({ runs }) => Object.assign(runs[0], { report: 1 }))],
    ['do not fit together', changed((_, { waves }) => waves[0].spans.pc.pop())],
  ])('is refused with "%s"', (message, bytes) => {
    expect(() => decodeTrace(bytes, 'file.wave64')).toThrow(
      new RegExp(`^file.wave64: .*${message}`),
    );
  });

  test('is refused once it unpacks past the limit', () => {
    expect(() => unpack(gzipSync(Buffer.alloc(2 ** 22)), 2 ** 20, 't')).toThrow('more than 1 MiB');
  });
});
