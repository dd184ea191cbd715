// How long the timeline takes to draw a million events: node scripts/bench/timeline.mjs [CHROMIUM]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';

const FRAMES = 60;
const RUNS = {
  'one CU, long waves': 'fma-float --size 60K --set cus=1',
  'one CU, short waves': 'axpy-float --size 2500K --set cus=1',
  'many CUs': 'matmul-float --size 192 --set cus=8',
};
/** Wheel events, taken in turn. Each makes the page draw again. */
const GESTURES = {
  'all in sight': {
    zooms: 0,
    wheels: [
      { deltaY: -2, ctrlKey: true },
      { deltaY: 2, ctrlKey: true },
    ],
  },
  'panning at 64x': { zooms: 6, wheels: [{ deltaX: 20 }] },
};

function eventsIn(path) {
  const [{ launches }] = JSON.parse(gunzipSync(readFileSync(path))).runs;
  return launches[0].timeline.waves.reduce(
    (sum, { spans, accesses }) => sum + spans.pc.length + accesses.pc.length,
    0,
  );
}

async function turnWheel(canvas, { wheels, frames }) {
  const { left, top } = canvas.getBoundingClientRect();
  for (let frame = 0; frame < frames; frame++) {
    const event = { clientX: left + 600, clientY: top + 100, ...wheels[frame % wheels.length] };
    canvas.dispatchEvent(new WheelEvent('wheel', event));
    await new Promise(requestAnimationFrame);
  }
}

/** In processor time of the page's thread, so that a busy machine matters little. */
async function millisecondsAFrame(page, { zooms, wheels }) {
  await page.getByRole('button', { name: 'Fit' }).click();
  for (let zoom = 0; zoom < zooms; zoom++) await page.getByLabel('Zoom in').click();
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.locator('canvas').evaluate(turnWheel, { wheels, frames: FRAMES });
  const { metrics } = await session.send('Performance.getMetrics');
  await session.detach();
  return ((1000 * metrics.find(({ name }) => name === 'TaskDuration').value) / FRAMES).toFixed(1);
}

const folder = mkdtempSync(join(tmpdir(), 'wave64-bench-'));
const [html, saved] = [join(folder, 'trace.html'), join(folder, 'trace.wave64')];
const browser = await chromium.launch({ executablePath: process.argv[2] ?? '/usr/bin/chromium' });
try {
  const rows = {};
  for (const [name, run] of Object.entries(RUNS)) {
    const argv = ['trace', ...run.split(' '), '--html', html, '--save-trace', saved];
    execFileSync(process.execPath, ['dist/wave64.js', ...argv], { stdio: 'ignore' });
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(pathToFileURL(html).href);
    await page.getByRole('tab', { name: 'Timeline' }).click();
    rows[name] = { events: eventsIn(saved), 'page kB': Math.round(statSync(html).size / 1000) };
    for (const [gesture, moves] of Object.entries(GESTURES)) {
      rows[name][`${gesture}, ms`] = await millisecondsAFrame(page, moves);
    }
    await page.getByRole('option').nth(3).click();
    rows[name]['with a line chosen, ms'] = await millisecondsAFrame(page, GESTURES['all in sight']);
    await page.close();
  }
  console.table(rows);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
