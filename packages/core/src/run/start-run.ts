/** The runner's side of a run. It loads next to nothing, and leaves the work to a thread that runs beside the tests. */
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { LIMITS } from '../model/limits.ts';
import { describeError } from '../support/errors.ts';
import { standardErrorLog } from '../support/terminal.ts';
import { handOver, hasOwnWork } from './hand-over.ts';
import type { FromThread, Run, RunEnd, RunOutput, RunStart, ThreadStart, ToThread } from './run-events.ts';

export type { Run, RunEnd, RunStart };

/** Starts the inventory and the classification beside a test run. */
export function startRun(start: RunStart): Run {
  const passOn = handOver(start);
  const own = !passOn || hasOwnWork(start) ? startOwnRun(start) : undefined;
  return {
    async finish(end = {}) {
      passOn?.(end);
      return (await own?.finish(end)) ?? true;
    },
  };
}

function startOwnRun(start: RunStart): Run {
  const startedAt = Date.now();
  const output: RunOutput = { ...standardErrorLog(), write: (text) => void process.stderr.write(text) };
  const thread = Promise.resolve().then(() => startThread({ ...start, startedAt }, output));
  thread.catch(() => undefined);
  return {
    async finish(end = {}) {
      try {
        return await (
          await thread
        )(end);
      } catch {
        // A gate must not lapse where threads are forbidden, or an option cannot be sent to one.
        return (await import('./run.ts')).runHere(start, output, startedAt).finish(end);
      }
    },
  };
}

function startThread(
  { sources, ...rest }: RunStart & { startedAt: number },
  output: RunOutput,
): (end: RunEnd) => Promise<boolean> {
  const worker = new Worker(createRequire(import.meta.url).resolve('#run-thread'), {
    workerData: (typeof sources === 'function' ? rest : { ...rest, sources }) satisfies ThreadStart,
    execArgv: [],
    resourceLimits: { stackSizeMb: LIMITS.threadStackMb },
  });
  const send = (message: ToThread): void => {
    worker.postMessage(message);
  };
  const verdict = new Promise<boolean>((resolve, reject) => {
    worker.on('error', reject).on('exit', reject);
    worker.on('message', (message: FromThread) => {
      if ('to' in message) output[message.to](message.text);
      else resolve(message.passes);
    });
  });
  verdict.catch(() => undefined);
  // A runner that breaks off never calls `finish`, and must be free to exit.
  worker.unref();
  if (typeof sources === 'function')
    void Promise.resolve()
      .then(sources)
      .then((files) => ({ files }))
      .catch((error: unknown) => ({ fault: describeError(error) }))
      .then(send);

  return (end) => {
    send({ end });
    worker.ref();
    return verdict.finally(() => {
      worker.unref();
    });
  };
}
