/** `import text from './file.s?raw'` bundles a file as a string, in esbuild and vitest alike. */
declare module '*?raw' {
  const text: string;
  export default text;
}
