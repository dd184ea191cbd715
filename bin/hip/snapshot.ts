// A module as a file, with its variables as they are now.
import { assemble } from '../../isa/assembler/assemble.ts';
import { isBundle, unbundle } from '../../isa/object/bundle.ts';
import { ELF, isElf, readElf, SECTION_FLAG, SECTION_TYPE } from '../../isa/object/elf.ts';
import { readCodeObject } from '../../isa/object/elf-reader.ts';
import { writeCodeObject } from '../../isa/object/elf-writer.ts';
import { withSupportRoutines } from '../../isa/object/support-routines.ts';
import { linkObject } from '../../isa/object/to-program.ts';
import type { Program } from '../../isa/program.ts';
import { decodeText } from '../../isa/syntax/text.ts';
import { type LoadedModule, SECTION_HEADER, SECTION_TABLE_OFFSET } from './modules.ts';

export interface CodeFile {
  readonly name: string;
  readonly content: string | Uint8Array;
}

function isUnchanged({ image, size, relocations }: Program, now: Uint8Array): boolean {
  const first = Buffer.concat([image], size);
  for (const { address, kind } of relocations) {
    first.set(now.subarray(address, address + (kind === 'abs64' ? 8 : 4)), address);
  }
  return first.equals(now.subarray(0, size));
}

/** Appends each data section as `image` has it, and points the section's header there. */
function withData(file: Uint8Array, { name, target }: Program, image: Uint8Array): Uint8Array {
  const elf = readElf(file, name);
  const object = withSupportRoutines(readCodeObject(elf, target));
  const { addresses } = linkObject(object);
  const head = Buffer.from(file);
  const table = Number(head.readBigUInt64LE(SECTION_TABLE_OFFSET));
  const parts: Uint8Array[] = [head];
  let [end, index] = [head.length, -1];
  for (const [at, section] of object.sections.entries()) {
    if (section.kind === 'code') continue;
    index = elf.sections.findIndex(
      (each, later) =>
        later > index && each.name === section.name && each.flags & SECTION_FLAG.load,
    );
    const header = table + index * ELF.sectionHeaderBytes;
    head.writeUInt32LE(SECTION_TYPE.bits, header + SECTION_HEADER.type);
    head.writeBigUInt64LE(BigInt(end), header + SECTION_HEADER.offset);
    parts.push(image.subarray(addresses[at], addresses[at] + section.size));
    end += section.size;
  }
  return Buffer.concat(parts);
}

/** Assembly stays assembly while no variable has changed. */
export function snapshotOf({ program, content }: LoadedModule, image: Uint8Array): CodeFile {
  const { name, target } = program;
  const unchanged = isUnchanged(program, image);
  let file: Uint8Array;
  if (typeof content !== 'string' && isBundle(content)) [file] = unbundle(content, target, name);
  else if (typeof content !== 'string' && isElf(content)) file = content;
  else if (unchanged) return { name: 'code.s', content };
  else {
    const text = typeof content === 'string' ? content : decodeText(content);
    file = writeCodeObject(assemble(text, { name, target }));
  }
  return { name: 'code.hsaco', content: unchanged ? file : withData(file, program, image) };
}
