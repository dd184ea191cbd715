// Runs a TypeScript script against the source: node scripts/run.mjs SCRIPT [ARG…]
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { nodeOptions } from './bundle.mjs';

const [script, ...args] = process.argv.slice(2);
const outfile = `node_modules/.cache/wave64/script-${process.pid}.mjs`;
await build({ ...nodeOptions, entryPoints: [script], outfile });
const { status } = spawnSync(process.execPath, [...process.execArgv, outfile, ...args], {
  stdio: 'inherit',
});
rmSync(outfile);
process.exitCode = status ?? 1;
