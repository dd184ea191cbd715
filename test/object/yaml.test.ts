import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { parseYaml } from '../../isa/object/yaml.ts';
import { fixture } from '../assembler/support.ts';

const read = (text) => JSON.parse(JSON.stringify(parseYaml(text.split('\n'), 'test')));

it.each(['objects/v2.s', 'objects/features.s', 'corpus/doubling/gfx900.s'])(
  'reads the metadata of %s as the yaml package does',
  (name) => {
    const [text] = /^---$.*^\.\.\.$/ms.exec(fixture(name).toString());
    expect(read(text)).toEqual(parse(text));
  },
);

it('reads what the yaml package writes, in block and flow style', () => {
  const word = fc.stringMatching(/^[a-z.][a-z_.*#:, '"[\]-]{0,8}$/);
  const { mapping } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, word, fc.integer(), fc.boolean(), tie('list'), tie('mapping')),
    list: fc.array(tie('value'), { minLength: 1, maxLength: 3 }),
    mapping: fc.dictionary(word, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  }));
  const style = fc.record({
    collectionStyle: fc.constantFrom('block', 'flow'),
    indentSeq: fc.boolean(),
    singleQuote: fc.boolean(),
  });
  const property = fc.property(mapping, style, (value, options) => {
    expect(read(stringify(value, { ...options, lineWidth: 0 }))).toEqual(value);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});
