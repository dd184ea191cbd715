import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findDevice } from '../../sim/timing/devices.ts';
import { PerfettoWriter } from '../../traces/export/perfetto.ts';
import { folderWith, wave64 } from '../support/cli.ts';
import { heardBy, sum, TWO_LOADS } from './support.ts';

const ONE_WAVE = ['--arg', 'x=f32:64:ramp', '--lds', '256'];

async function reportOf(line) {
  const { status, stdout, stderr } = await wave64(`${line} --json`);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

const eventsIn = (path) => JSON.parse(readFileSync(path, 'utf8')).traceEvents;
const isSpan = ({ ph, cat }) => ph === 'X' && cat !== 'wave' && cat !== 'launch';

describe('--perfetto', () => {
  test('holds every cycle of every wave, with launches end to end and no overlap', async () => {
    const path = folderWith()('all.json');
    const report = await reportOf(`trace dot-half2 --size 16K --perfetto ${path}`);
    const events = eventsIn(path);
    const spans = events.filter(isSpan);
    expect(sum(spans.map(({ dur }) => dur))).toBe(
      sum(report.launches.map(({ waveCycles }) => waveCycles)),
    );
    const [first, second] = report.launches.map(({ cycles }) => cycles);
    expect(events.filter(({ cat }) => cat === 'launch').map(({ ts, dur }) => [ts, dur])).toEqual([
      [0, first],
      [first, second],
    ]);
    const freeAt = new Map();
    for (const { tid, ts, dur } of spans) {
      expect(ts).toBeGreaterThanOrEqual(freeAt.get(tid) ?? 0);
      freeAt.set(tid, ts + dur);
    }
    const idsOf = (phase) => events.filter(({ ph }) => ph === phase).map(({ id }) => id);
    expect(idsOf('s').length).toBeGreaterThan(0);
    expect(idsOf('f')).toEqual(idsOf('s'));
    expect(idsOf('e')).toEqual(idsOf('b'));
  });

  test('tracing 65,536 elements gives a small file for a wave or a window, and the same cycles', async () => {
    const at = folderWith();
    const job = 'axpy-half2 --size 65536';
    const untraced = await reportOf(`run ${job}`);
    const traced = async (name, limit) => {
      const report = await reportOf(`trace ${job} --perfetto ${at(name)} ${limit}`);
      expect(report.cycles).toBe(untraced.cycles);
      return { report, bytes: statSync(at(name)).size, events: eventsIn(at(name)) };
    };

    const wave = await traced('wave.json', '--wave 300');
    const { start, end } = wave.report.launches[0].wave;
    expect(wave.bytes).toBeLessThan(10_000);
    expect(wave.events.filter(({ cat }) => cat === 'wave')).toMatchObject([
      { name: 'wave 300', ts: start, dur: end - start },
    ]);

    const window = await traced('window.json', '--from 1000 --to 1009');
    const spans = window.events.filter(isSpan);
    expect(window.bytes).toBeLessThan(1000 * untraced.launches[0].waves);
    expect(Math.min(...spans.map(({ ts }) => ts))).toBe(1000);
    expect(Math.max(...spans.map(({ ts, dur }) => ts + dur))).toBe(1010);

    const cu = await traced('cu.json', '--cu 7');
    const names = cu.events
      .filter(({ name }) => name === 'process_name')
      .map(({ args }) => args.name);
    expect(names).toEqual(['Launches', 'CU 7']);
  });

  test('is written as the run goes, in small pieces', async () => {
    const sizes = [];
    const writer = new PerfettoWriter((text) => sizes.push(text.length), findDevice('vega64'));
    await heardBy({ sample: 'axpy-half2', size: 32768 }, () => [writer]);
    expect(sizes.length).toBeGreaterThan(10);
    writer.finish();
    expect(Math.max(...sizes)).toBeLessThan(70_000);
  });

  test('is whole after a fault', async () => {
    const at = folderWith({ 'k.s': TWO_LOADS });
    const { status } = await wave64([
      'trace',
      at('k.s'),
      '--arg',
      'x=f32:4',
      '--perfetto',
      at('p.json'),
      '--html',
      at('p.html'),
    ]);
    expect(status).toBe(1);
    expect(eventsIn(at('p.json')).filter(({ cat }) => cat === 'wave')).toHaveLength(1);
    expect(readdirSync(at())).toEqual(['k.s', 'p.html', 'p.json']);
  });

  test('after Ctrl-C leaves the old file, and no other', async () => {
    const at = folderWith({ 'endless.s': 'again: s_branch again', 'p.json': 'old' });
    const argv = ['trace', at('endless.s'), '--perfetto', at('p.json'), '--html', at('p.html')];
    const child = spawn(process.execPath, ['dist/wave64.js', ...argv], { stdio: 'ignore' });
    onTestFinished(() => child.kill('SIGKILL'));
    const written = () => sum(readdirSync(at()).map((name) => statSync(at(name)).size));
    await vi.waitUntil(() => written() > 100_000, { timeout: 120_000, interval: 10 });
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
    expect(readdirSync(at())).toEqual(['endless.s', 'p.json']);
    expect(readFileSync(at('p.json'), 'utf8')).toBe('old');
  });
});

describe('--csv', () => {
  test("has the report's figures, and keeps text from becoming a formula", async () => {
    const at = folderWith({ '=k.s': TWO_LOADS.replace('\n', ' ; =HYPERLINK("a, b")\n') });
    const [launch] = (
      await reportOf(`trace ${at('=k.s')} ${ONE_WAVE.join(' ')} --csv ${at('t.csv')}`)
    ).launches;
    const { data, errors } = Papa.parse(readFileSync(at('t.csv'), 'utf8'), {
      header: true,
      dynamicTyping: true,
      skipEmptyLines: true,
    });
    expect(errors).toEqual([]);
    expect(data.map(({ line, instruction, count }) => [line, instruction, count])).toEqual(
      launch.instructions.map(({ line, text }) => [line, text, 1]),
    );
    const cycles = data.flatMap((row) =>
      Object.entries(row).filter(([name]) => /^(cycles|stall_)/.test(name)),
    );
    expect(sum(cycles.map(([, each]) => each))).toBe(launch.waveCycles);
    expect(data[0].comment).toBe(`'=HYPERLINK("a, b")`);
  });
});

describe('--chart', () => {
  test('draws a cycle a column in a narrow window', async () => {
    const at = folderWith({
      'k.s': 'v_mov_b32 v1, 0\nv_rcp_f32 v2, v0\ns_mov_b32 s5, 0\ns_endpgm',
    });
    const [{ cycle }] = (await reportOf(`trace ${at('k.s')} --wave 0`)).launches[0].wave.steps;
    const { stdout } = await wave64(
      `trace ${at('k.s')} --chart --from ${cycle} --to ${cycle + 23}`,
    );
    // A move takes 4 cycles and a reciprocal 16.
    expect(stdout).toMatch(/^ +0 +0 +0 {2}V{20}S{4}$/m);
    expect(stdout).toContain('V vector ALU');
  });

  test("keeps to one compute unit and to the terminal's width", async () => {
    const { stdout } = await wave64('trace axpy-half2 --size 64K --chart --cu 3 --listing none', {
      columns: 80,
    });
    const lines = stdout.slice(stdout.indexOf('wave by cycle')).split('\n');
    // 512 waves on 64 compute units.
    expect(lines.filter((line) => /^ +\d+ +3 +[0-3] {2}/.test(line))).toHaveLength(8);
    expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(80);
  });
});

test('an export never takes the place of the code, under any name', async () => {
  const at = folderWith({ 'k.s': 's_endpgm' });
  symlinkSync(at('k.s'), at('alias.s'));
  const { status, stderr } = await wave64(`trace ${at('k.s')} --csv ${at('alias.s')}`);
  expect([status, readFileSync(at('k.s'), 'utf8')]).toEqual([2, 's_endpgm']);
  expect(stderr).toContain('--csv names the same file as an input');
});

test.each([
  ['--chart --json', '--json keeps for itself'],
  ['--chart --functional', '--chart needs the timing'],
  ['--cu 1', '--cu limits a timeline'],
  ['--perfetto DIR/a --cu 64', 'there is no CU 64'],
  ['--perfetto DIR/a --wave 9', 'there is no wave 9'],
  ['--perfetto DIR/a --from 9 --to 3', 'before it starts'],
  ['--html DIR/a --csv DIR/a', 'the same file'],
  ['--html DIR/a --csv DIR', 'it is a folder'],
  ['--html -', 'needs the name of a file'],
])('trace refuses %s, and writes nothing', async (flags, message) => {
  const at = folderWith();
  const { status, stdout, stderr } = await wave64(
    `trace half-scale ${flags.replaceAll('DIR', at())}`,
  );
  expect([status, stdout, readdirSync(at())]).toEqual([2, '', []]);
  expect(stderr).toContain(message);
});
