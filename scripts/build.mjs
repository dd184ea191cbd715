// Bundles the command line and the library into dist/, so that a run loads few files.
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleOptions, nodeOptions } from './bundle.mjs';

const present = (entries) => entries.filter((entry) => existsSync(entry.in));
const workers = existsSync('bin/workers') ? readdirSync('bin/workers') : [];

for (const name of existsSync('dist') ? readdirSync('dist') : []) {
  if (name !== 'types') rmSync(`dist/${name}`, { recursive: true });
}

await Promise.all([
  build({
    ...nodeOptions,
    entryPoints: present([
      { in: 'bin/wave64.ts', out: 'wave64' },
      ...workers.map((file) => ({ in: `bin/workers/${file}`, out: file.replace(/\.ts$/, '') })),
    ]),
    splitting: true,
    outdir: 'dist',
  }),
  build({
    ...bundleOptions,
    entryPoints: present([
      { in: 'bin/library.ts', out: 'library' },
      { in: 'kernels/half/index.ts', out: 'half' },
    ]),
    splitting: true,
    chunkNames: 'library-[hash]',
    outdir: 'dist',
  }),
]);
if (existsSync('dist/wave64.js')) chmodSync('dist/wave64.js', 0o755);
