/** Loaded by the preload where guards are switchable. It gives this process the switched text, and what that calls. */
import { ChildProcess } from 'node:child_process';
import Module, { register } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { decorator, registered } from './decorators.ts';
import { answered, call, given, isSkipped, when, wrapper } from './guards.ts';
import { runTestFile, withSwitchedText, withSwitches } from './jest-trials.ts';
import { beginGroup, beginTest, endTest, noteLaunch, plan, switchedText, switches } from './journal.ts';

const runtime = {
  when,
  isSkipped,
  answered,
  given,
  call,
  middleware: registered,
  wrapper,
  decorator,
  runTestFile,
  withSwitches,
  withSwitchedText,
  beginGroup,
  beginTest,
  endTest,
  noteLaunch,
  plan,
  switchedText,
};
export type Runtime = typeof runtime;

Object.assign(process, { methodAtlas: runtime });

// For a server that the tests start, and for what a runner leaves to Node.js.
const modules = Module.prototype as unknown as {
  _compile: (source: string, path: string, ...rest: unknown[]) => unknown;
};
const compile = modules._compile;
modules._compile = function (source, path, ...rest) {
  return compile.call(this, switchedText(path, source) ?? source, path, ...rest);
};
const [, program = ''] = process.argv;
if (
  isMainThread &&
  program !== '' &&
  !program.includes('node_modules') &&
  !/[\\/](?:npm|npx|yarn|pnpm)$/.test(program) &&
  Object.keys(switches().files).length > 0
)
  register(pathToFileURL(join(__dirname, 'module-loader.js')));

// A test may give a server an environment of its own.
const children = ChildProcess.prototype as unknown as { spawn: (options: { envPairs?: string[] }) => unknown };
const spawn = children.spawn;
const own = Object.entries(process.env).filter(([name]) => /^(?:METHODATLAS_|NODE_OPTIONS$|PYTHONPATH$)/.test(name));
children.spawn = function (options) {
  const { envPairs: pairs = [] } = options;
  for (const [name, value = ''] of own)
    if (!pairs.some((pair) => pair.startsWith(`${name}=`))) pairs.push(`${name}=${value}`);
  return spawn.call(this, options);
};
