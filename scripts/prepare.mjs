// Builds the package when it is packed, or installed from a clone or a git URL.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const npm = (command) =>
  execSync(`npm ${command} --global=false --prefix=.`, { stdio: ['ignore', 2, 2] });

/**
 * Installing globally from a git URL, npm links the package's folder to its temporary clone. It
 * then unpacks through that link and deletes the clone, which would leave nothing installed.
 */
function replaceLinkToClone() {
  const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global_prefix: prefix } = process.env;
  if (!fromGit || !prefix) return;
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/wave64');
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync('.')) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

// With --global, npm runs this in a fresh clone without installing the build's tools.
if (!existsSync('node_modules/esbuild')) npm('ci --ignore-scripts --include=dev');
npm('run build');
npm('run build:types');
replaceLinkToClone();
