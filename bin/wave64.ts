import commands from 'wave64:commands';
import { hostStreams } from './frame/host.ts';
import { main } from './frame/main.ts';

main(process.argv.slice(2), commands, hostStreams()).then((status) => {
  process.exitCode = status;
});
