#!/usr/bin/env node
import { tuneEngine } from '../support/engine.ts';
import { keepCompiledCode } from '../support/environment.ts';
import { describeError, errorCode, UsageError } from '../support/errors.ts';
import { standardErrorLog } from '../support/terminal.ts';

keepCompiledCode();
const log = standardErrorLog();

process.stdout.on('error', (error) => {
  // A reader such as `head` has seen enough, which is no fault.
  if (errorCode(error) === 'EPIPE') return;
  log.info(`methodatlas: Cannot write to standard output: ${describeError(error)}.`);
  process.exitCode = 2;
});
process.stderr.on('error', () => undefined);

try {
  const [{ parseArguments }, { runCommand }] = await Promise.all([import('./arguments.ts'), import('./commands.ts')]);
  tuneEngine();
  const code = await runCommand(parseArguments(process.argv.slice(2)), log);
  process.exitCode ??= code;
} catch (error) {
  log.info(`methodatlas: ${error instanceof UsageError ? '' : 'Unexpected fault: '}${describeError(error)}`);
  process.exitCode = 2;
}
