import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { folderWith, wave64 } from '../support/cli.ts';
import { startServer } from '../workbench/server.ts';

const FILES = ['index.html', 'simulator.js', 'workbench.css', 'workbench.js'];

describe('wave64 serve', () => {
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server?.stop());

  /** `fetch` would tidy the path before sending it. */
  function statusOf(path, method = 'GET') {
    const { hostname, port } = new URL(server.url);
    return new Promise((resolve, reject) => {
      request({ hostname, port, path, method }, (answer) => resolve(answer.resume().statusCode))
        .on('error', reject)
        .end();
    });
  }

  test("listens on loopback, and gives the workbench's files", async () => {
    expect(new URL(server.url).hostname).toBe('127.0.0.1');
    for (const name of ['', ...FILES]) {
      const text = await (await fetch(`${server.url}${name}?fresh`)).text();
      expect(text === readFileSync(`dist/pages/${name || FILES[0]}`, 'utf8'), name).toBe(true);
    }
  });

  test('gives nothing else', async () => {
    const paths = [
      '/report.html',
      '/package.json',
      '/../cli.js',
      '/../../package.json',
      '/%2e%2e/cli.js',
      '/..\\cli.js',
      '//index.html',
      '/index.html/',
      '/%',
      '/constructor',
    ];
    for (const path of paths) expect(await statusOf(path), path).toBe(404);
    expect(await statusOf('/index.html', 'PUT')).toBe(405);
  });

  test('says when its port is taken', async () => {
    const { status, stderr } = await wave64(`serve --port ${new URL(server.url).port}`);
    expect(status).toBe(2);
    expect(stderr).toContain('it is in use');
  });
});

describe('serve --export', () => {
  test('writes the same files, over an earlier export too', async () => {
    const at = folderWith();
    for (const _ of ['first', 'again'])
      expect((await wave64(['serve', '--export', at('a/b')])).status).toBe(0);
    expect(readdirSync(at('a/b'))).toEqual(FILES);
  });

  test("keeps another site's front page", async () => {
    const at = folderWith({ 'index.html': 'My course' });
    const { status, stderr } = await wave64(['serve', '--export', at()]);
    expect([status, readdirSync(at()), readFileSync(at('index.html'), 'utf8')]).toEqual([
      2,
      ['index.html'],
      'My course',
    ]);
    expect(stderr).toContain('is another page');
  });
});
