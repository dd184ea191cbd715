import type { Range, SourceLine } from '../program.ts';
import type { ByteReader } from './bytes.ts';

/* DWARF's line tables, versions 2 to 5: section 6.2 of the DWARF 5 standard. */

export interface LineSpan extends Range {
  readonly source: SourceLine;
}

export interface DebugStrings {
  /** `.debug_line_str` and `.debug_str`. */
  readonly line?: ByteReader;
  readonly shared?: ByteReader;
}

interface Header {
  readonly instructionBytes: number;
  readonly lineBase: number;
  readonly lineRange: number;
  /** How many operands each standard opcode takes, from opcode 1 on. */
  readonly operandCounts: Uint8Array;
  readonly files: readonly (string | undefined)[];
}

const CONTENT = { path: 1, directory: 2 };
const FORM = { string: 0x08, block: 0x09, sharedString: 0x0e, unsigned: 0x0f, lineString: 0x1f };
const DATA_FORM_BYTES = new Map([
  [0x0b, 1],
  [0x05, 2],
  [0x06, 4],
  [0x07, 8],
  [0x1e, 16],
]);
const OPCODE = {
  extended: 0,
  copy: 1,
  advancePc: 2,
  advanceLine: 3,
  setFile: 4,
  constAddPc: 8,
  fixedAdvancePc: 9,
};
const EXTENDED = { endSequence: 1, setAddress: 2 };

export function joinPath(directory: string | undefined, name: string): string {
  const absolute = /^([\\/]|[A-Za-z]:)/.test(name);
  if (absolute || !directory || directory === '.') return name.replace(/^\.\//, '');
  return `${directory.replace(/\/$/, '')}/${name.replace(/^\.\//, '')}`;
}

function readForm(reader: ByteReader, form: number, strings: DebugStrings): string | number {
  if (form === FORM.string) return reader.cString();
  if (form === FORM.unsigned) return reader.leb128();
  if (form === FORM.block) return reader.take(reader.leb128()).length;
  if (form === FORM.lineString || form === FORM.sharedString) {
    const offset = reader.u32();
    return (form === FORM.lineString ? strings.line : strings.shared)?.seek(offset).cString() ?? '';
  }
  const size =
    DATA_FORM_BYTES.get(form) ?? reader.fail(`its line table uses the unknown form ${form}`);
  return reader.take(size).reduceRight((value, byte) => value * 256 + byte, 0);
}

function readEntries(
  reader: ByteReader,
  strings: DebugStrings,
): { path: string; directory: number }[] {
  const formats = Array.from({ length: reader.u8() }, () => [reader.leb128(), reader.leb128()]);
  const entries = [];
  for (let count = reader.leb128(); count > 0 && formats.length > 0; count--) {
    const fields = new Map(
      formats.map(([content, form]) => [content, readForm(reader, form, strings)]),
    );
    entries.push({
      path: String(fields.get(CONTENT.path)),
      directory: Number(fields.get(CONTENT.directory)),
    });
  }
  return entries;
}

function readFiles(reader: ByteReader, strings: DebugStrings): string[] {
  const [base, ...others] = readEntries(reader, strings).map(({ path }) => path);
  const directories = [base, ...others.map((path) => joinPath(base, path))];
  return readEntries(reader, strings).map(({ path, directory }) =>
    joinPath(directories[directory], path),
  );
}

/** Before version 5 both lists count from 1, and end with an empty name. */
function readOldFiles(reader: ByteReader): (string | undefined)[] {
  const directories = [''];
  for (let name = reader.cString(); name; name = reader.cString()) directories.push(name);
  const files: (string | undefined)[] = [undefined];
  for (let name = reader.cString(); name; name = reader.cString()) {
    const [directory] = [reader.leb128(), reader.leb128(), reader.leb128()];
    files.push(joinPath(directories[directory], name));
  }
  return files;
}

function readHeader(reader: ByteReader, version: number, strings: DebugStrings): Header {
  if (version >= 5) reader.skip(2);
  const programStart = reader.u32() + reader.position;
  const instructionBytes = reader.u8();
  reader.skip(version >= 4 ? 2 : 1);
  const [lineBase, lineRange] = [(reader.u8() << 24) >> 24, reader.u8()];
  if (lineRange === 0) reader.fail('its line table has no range of lines');
  const operandCounts = reader.take(reader.u8() - 1);
  const files = version >= 5 ? readFiles(reader, strings) : readOldFiles(reader);
  reader.seek(programStart);
  return { instructionBytes, lineBase, lineRange, operandCounts, files };
}

function runProgram(reader: ByteReader, header: Header, spans: LineSpan[]): void {
  const { instructionBytes, lineBase, lineRange, operandCounts, files } = header;
  const firstSpecial = operandCounts.length + 1;
  let state = { address: 0, file: 1, line: 1 };
  let row: typeof state | undefined;
  const addRow = (): void => {
    const file = row && files[row.file];
    if (row && file && row.line > 0 && state.address > row.address) {
      spans.push({ start: row.address, end: state.address, source: { file, line: row.line } });
    }
    row = { ...state };
  };
  const advance = (special: number): void => {
    state.address += instructionBytes * Math.floor((special - firstSpecial) / lineRange);
  };
  const runExtended = (size: number): void => {
    const operands = reader.part(reader.skip(size), size, 'the line table');
    const opcode = operands.u8();
    if (opcode === EXTENDED.setAddress) state.address = operands.u64();
    if (opcode !== EXTENDED.endSequence) return;
    addRow();
    [state, row] = [{ address: 0, file: 1, line: 1 }, undefined];
  };
  while (!reader.atEnd) {
    const opcode = reader.u8();
    if (opcode >= firstSpecial) {
      advance(opcode);
      state.line += lineBase + ((opcode - firstSpecial) % lineRange);
      addRow();
    } else if (opcode === OPCODE.extended) runExtended(reader.leb128());
    else if (opcode === OPCODE.copy) addRow();
    else if (opcode === OPCODE.advancePc) state.address += instructionBytes * reader.leb128();
    else if (opcode === OPCODE.advanceLine) state.line += reader.leb128(true);
    else if (opcode === OPCODE.setFile) state.file = reader.leb128();
    else if (opcode === OPCODE.constAddPc) advance(255);
    else if (opcode === OPCODE.fixedAdvancePc) state.address += reader.u16();
    else for (let count = operandCounts[opcode - 1]; count > 0; count--) reader.leb128();
  }
}

/** The source line of each stretch of code. */
export function readLineTable(table: ByteReader, strings: DebugStrings): LineSpan[] {
  const spans: LineSpan[] = [];
  while (!table.atEnd) {
    const size = table.u32();
    const unit = table.part(table.skip(size), size, 'the line table');
    const version = unit.u16();
    if (version >= 2 && version <= 5) runProgram(unit, readHeader(unit, version, strings), spans);
  }
  return spans;
}
