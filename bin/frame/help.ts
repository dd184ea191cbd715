import yargs from 'yargs';
import type { Command, Commands } from '../commands/command.ts';
import { table } from './table.ts';
import type { Terminal } from './terminal.ts';
import { wrap } from './text.ts';

/** What a new user wants first. The rest follow by name. */
const FIRST = ['compare', 'run', 'trace', 'sweep', 'samples'];

export async function printOverview(commands: Commands, terminal: Terminal): Promise<void> {
  const { chalk, width } = terminal;
  const names = new Set([...FIRST.filter((name) => name in commands), ...Object.keys(commands)]);
  const rows = await Promise.all(
    [...names].map(async (name) => {
      const { usage, summary } = (await commands[name]()).default;
      return [`${chalk.bold(name)} ${usage}`, summary];
    }),
  );
  terminal.print([
    `${chalk.bold('wave64')} simulates AMD GCN GPUs cycle by cycle.`,
    '',
    'Usage: wave64 <command> [options]',
    '',
    ...table(rows, { indent: 2, width }),
    '',
    `Start with ${chalk.cyan('wave64 compare fma')}. Add --help to a command to see its options.`,
  ]);
}

export async function printHelp(name: string, command: Command, terminal: Terminal): Promise<void> {
  const { chalk, width } = terminal;
  const parser = yargs([]).detectLocale(false).help(false).version(false).wrap(width);
  const longest = Math.max(...Object.keys(command.options).map((flag) => flag.length));
  const room = width - '  -h, --  '.length - longest - 1;
  for (const [flag, option] of Object.entries(command.options)) {
    const { describe, alias, choices, group } = option;
    const notes = [
      choices?.join(', '),
      option.default !== undefined && `default ${option.default}`,
      option.array && 'repeatable',
    ].filter(Boolean);
    const text = notes.length > 0 ? `${describe} (${notes.join('; ')})` : describe;
    // yargs's own wrapping would break words.
    parser.option(flag, {
      describe: wrap(text, room).join('\n'),
      alias,
      group: group && `${group}:`,
    });
  }
  const options = (await parser.getHelp()).trim();
  const examples = (command.examples ?? []).flatMap(([line, purpose]) => [
    `  ${chalk.dim(`# ${purpose}`)}`,
    `  ${line}`,
  ]);
  const paragraphs = [command.summary, ...(command.details?.split('\n') ?? [])];
  terminal.print([
    `Usage: ${chalk.bold(`wave64 ${name}`)} ${`${command.usage} [options]`.trim()}`,
    '',
    ...paragraphs.flatMap((paragraph) => wrap(paragraph, width)),
    '',
    options,
    ...(examples.length > 0 ? ['', 'Examples:', ...examples] : []),
  ]);
}
