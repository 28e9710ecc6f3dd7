/** The thread that `startRun` starts. */
import { parentPort, workerData } from 'node:worker_threads';
import { tuneEngine } from '../support/engine.ts';
import { keepCompiledCode } from '../support/environment.ts';
import type { FromThread, RunOutput, ThreadStart, ToThread } from './run-events.ts';

keepCompiledCode();
const { runHere } = await import('./run.ts');

const send = (message: FromThread): void => parentPort?.postMessage(message);
const passTo =
  (to: keyof RunOutput) =>
  (text: string): void => {
    send({ to, text });
  };

const files = new Promise<string[]>((resolve, reject) => {
  parentPort?.on('message', (message: ToThread) => {
    if ('files' in message) resolve(message.files);
    else if ('fault' in message) reject(new Error(message.fault));
  });
});
files.catch(() => undefined);

const start = workerData as ThreadStart;
if (start.ownsProcess) tuneEngine();
const run = runHere(
  { ...start, sources: start.sources ?? (() => files) },
  { info: passTo('info'), warn: passTo('warn'), progress: passTo('progress'), write: passTo('write') },
  start.startedAt,
);

parentPort?.on('message', (message: ToThread) => {
  if ('end' in message)
    void run.finish(message.end).then((passes) => {
      send({ passes });
      parentPort?.unref();
    });
});
