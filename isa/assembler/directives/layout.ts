import { MAX_PROGRAM_BYTES } from '../../object/model.ts';
import type { Cursor } from '../../syntax/cursor.ts';
import { integerOf, parseExpression, parseInteger } from '../../syntax/expression.ts';
import { remainingText } from '../arguments.ts';
import type { Assembly, Directive, Directives } from '../assembly.ts';
import type { SectionKind } from '../sections.ts';
import type { TableSymbol } from '../symbols.ts';
import { advanceTo, aliases, listOf, parseAlignment, parseCount, parseExponent } from './data.ts';

const MAX_LDS_BYTES = 65_536;

function parseSectionName(cursor: Cursor): string {
  if (cursor.peek().kind === 'string') return cursor.string();
  let name = cursor.name('the name of a section');
  while (!cursor.atEnd && !cursor.sees(',')) name += cursor.next().text;
  return name;
}

/** Flags come as `"aw",@nobits` or, before clang 16, as `#alloc,#write`. */
function kindOfFlags(text: string): SectionKind {
  const letters = /^,\s*"([^"]*)"/.exec(text)?.[1] ?? '';
  const has = (letter: string, word: string): boolean =>
    letters.includes(letter) || text.includes(word);
  if (has('x', '#execinstr')) return 'code';
  if (!has('a', '#alloc') || /[@%]note/.test(text)) return 'discarded';
  if (/[@%]nobits/.test(text)) return 'zeros';
  return has('w', '#write') ? 'data' : 'constants';
}

const section: Directive = (cursor, { sections, position }) => {
  const name = parseSectionName(cursor);
  const flags = remainingText(cursor, position.line.text).text;
  sections.enter(sections.named(name, kindOfFlags(flags)));
};

const wellKnownSection: Directive = (_, { sections }, name) => sections.enter(sections.named(name));

export function parseSymbol(cursor: Cursor, { symbols }: Assembly): TableSymbol {
  const { column } = cursor.peek();
  return symbols.symbol(cursor.name('a symbol'), column);
}

function binding(value: TableSymbol['binding']): Directive {
  return listOf((cursor, assembly) => {
    parseSymbol(cursor, assembly).binding = value;
  });
}

const symbolType: Directive = (cursor, assembly) => {
  const symbol = parseSymbol(cursor, assembly);
  cursor.accept(',');
  if (cursor.peek().kind === 'punctuation') cursor.next();
  const token = cursor.peek();
  const type = cursor.name('@function or @object').toLowerCase();
  if (/^(function|stt_func)$/.test(type)) symbol.kind ??= 'function';
  else if (/^(object|stt_object|gnu_unique_object|common)$/.test(type)) symbol.kind ??= 'object';
  else if (type !== 'notype')
    cursor.fail(`unknown type ${type}`, token, 'use @function or @object');
};

const symbolSize: Directive = (cursor, assembly) => {
  const symbol = parseSymbol(cursor, assembly);
  cursor.expect(',');
  const size = parseExpression(cursor);
  // A function ends here, and the next may be a library's, with no lines of its own.
  assembly.sourceLine = undefined;
  assembly.defer(() => {
    symbol.size = integerOf(size, 'a size', 0, MAX_PROGRAM_BYTES);
  });
};

/** What follows the name in `name = value` and in `.set name, value`. */
export function assign(name: string, column: number, cursor: Cursor, assembly: Assembly): void {
  const value = parseExpression(cursor);
  if (name === '.') advanceTo(assembly, value);
  else assembly.symbols.assign(name, value, column);
}

const set: Directive = (cursor, assembly, directive) => {
  const { column } = cursor.peek();
  const name = cursor.name('a symbol');
  if (directive === '.equiv') assembly.symbols.fresh(name, column);
  cursor.expect(',');
  assign(name, column, cursor, assembly);
};

function parseVariable(cursor: Cursor, assembly: Assembly): TableSymbol {
  const { column } = cursor.peek();
  const symbol = assembly.symbols.fresh(cursor.name('a symbol'), column);
  cursor.expect(',');
  symbol.kind = 'object';
  return symbol;
}

const common: Directive = (cursor, assembly, directive) => {
  const symbol = parseVariable(cursor, assembly);
  const zeros = assembly.sections.named('.bss');
  symbol.size = parseCount(cursor, 'a size');
  // For this target, unlike x86, LLVM gives the alignment as a power of two.
  zeros.align(cursor.accept(',') ? parseExponent(cursor) : 1);
  symbol.place = { section: zeros.index, offset: zeros.fill(symbol.size) };
  if (directive !== '.lcomm') symbol.binding ??= 'global';
};

const ldsVariable: Directive = (cursor, assembly) => {
  const symbol = parseVariable(cursor, assembly);
  symbol.size = parseInteger(cursor, 'the size of a variable in LDS', 0, MAX_LDS_BYTES);
  symbol.ldsAlignment = cursor.accept(',') ? parseAlignment(cursor) : 4;
  symbol.binding ??= 'global';
};

export const LAYOUT_DIRECTIVES: Directives = {
  ...aliases('.text .data .rodata .bss .hsatext .hsarodata_readonly_agent', wellKnownSection),
  ...aliases('.hsadata_global_agent .hsadata_global_program', wellKnownSection),
  '.section': section,
  '.pushsection': (cursor, assembly, name) => {
    assembly.sections.stack.push(assembly.section);
    section(cursor, assembly, name);
  },
  '.popsection': (cursor, { sections }) => {
    sections.enter(sections.stack.pop() ?? cursor.fail('this .popsection has no .pushsection'));
  },
  '.previous': (cursor, { sections }) => {
    sections.enter(sections.previous ?? cursor.fail('there is no previous section'));
  },
  ...aliases('.globl .global', binding('global')),
  '.weak': binding('weak'),
  '.local': binding('local'),
  '.type': symbolType,
  '.size': symbolSize,
  ...aliases('.set .equ .equiv', set),
  ...aliases('.comm .common .lcomm', common),
  '.amdgpu_lds': ldsVariable,
};
