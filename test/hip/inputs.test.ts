// Programs of other toolchains, and what exec refuses.
import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { folderWith, wave64 } from '../support/cli.ts';
import { withTools } from '../support/tools.ts';
import { workshop } from './support.ts';

describe.runIf(process.platform === 'linux')('exec', () => {
  it.each([
    ['notes.txt', /neither HIP source .* nor a Linux program/],
    ['absent', /no such file/],
    ['k.cl', /no host program/],
    ['a.hip 4096', /own arguments go after --/],
    ['notes.txt -DN=4', /is already built/],
    ['a.hip --json a.hip', /same file as an input/],
    ['a.hip --json -', /needs the name of a file/],
    ['a.hip --functional --perfetto t.json', /needs the timing/],
    ['a.hip --kernel k', /add one of those/],
    ['a.hip --capture saved --launch 3-1', /--launch takes/],
    ['a.hip --capture notes.txt', /not a folder/],
  ])('refuses %s', async (line, message) => {
    const path = folderWith({ 'notes.txt': 'text', 'k.cl': '', 'a.hip': '' });
    const args = line.split(' ').map((word) => (/^[a-z]/.test(word) ? path(word) : word));
    const { status, stderr } = await wave64(['exec', ...args]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

withTools('hipcc', 'cc')('other programs', () => {
  const { path, build, exec } = workshop();
  function compiled(name, text, ...flags) {
    writeFileSync(path(`${name}.c`), `#include <stdio.h>\n${text}`);
    build('cc', `${name}.c`, ...flags, '-o', name);
    return path(name);
  }

  it("get the error names and strings of HIP's own library", () => {
    const program = compiled(
      'names',
      `const char *hipGetErrorName(int), *hipGetErrorString(int);
      int main() {
        for (int code = 0; code < 1100; code++)
          printf("%d %s %s\\n", code, hipGetErrorName(code), hipGetErrorString(code));
      }`,
      '-lamdhip64',
    );
    const real = build(program);
    expect(real).toContain('700 hipErrorIllegalAddress');
    expect(exec(program).stdout).toBe(real);
  });

  it("get HIP 6's structure and strings if they are linked with it", () => {
    const calls = 'void hipGetDevicePropertiesR0600() {} void hipGetErrorString() {}';
    const library = compiled('six', calls, '-shared', '-Wl,-soname,libamdhip64.so.6');
    // The offsets of gcnArchName, warpSize and multiProcessorCount in ROCm 6.2's header.
    const program = compiled(
      'query',
      `int hipGetDevicePropertiesR0600(void *, int);
      const char *hipGetErrorString(int);
      int main() {
        int about[1472 / 4];
        hipGetDevicePropertiesR0600(about, 0);
        printf("%s %d %d, %s", (char *)about + 1160, about[308 / 4], about[388 / 4], hipGetErrorString(1));
      }`,
      library,
    );
    expect(exec(program, '--device', 'rx480').stdout).toBe('gfx803 64 36, invalid argument');
  });

  it('are refused if they do not use HIP', () => {
    expect(exec(compiled('plain', 'int main() {}'))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('not linked with libamdhip64'),
    });
  });
});
