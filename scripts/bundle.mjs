/** What every bundle has in common. Files imported with `?raw` become strings. */
export const bundleOptions = {
  bundle: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
  loader: {
    '.s': 'text',
    '.inc': 'text',
    '.md': 'text',
    '.c': 'text',
    '.h': 'text',
    '.csv': 'text',
  },
};

/** Some bundled packages are CommonJS and call `require` for Node's own modules. */
export const nodeOptions = {
  ...bundleOptions,
  platform: 'node',
  mainFields: ['module', 'main'],
  external: ['pino'],
  banner: {
    js: `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url);`,
  },
};
