/** Says how far the trials are, and how long they may still take. */
import type { Log } from '../support/terminal.ts';
import { plural } from '../support/text.ts';

/** Where no terminal shows progress, a line now and then does. */
const LINE_EVERY_MS = 30_000;

const duration = (ms: number): string => (ms < 90_000 ? `${Math.ceil(ms / 1000)} s` : `${Math.round(ms / 60_000)} min`);

export class Progress {
  private planned = 0;
  private done = 0;
  private readonly startedAt = Date.now();
  private lineAt = this.startedAt;

  constructor(private readonly log: Log) {}

  readonly plan = (steps: number): void => {
    this.planned += steps;
  };

  readonly advance = (steps: number): void => {
    this.done += steps;
    const now = Date.now();
    const left =
      this.done > 0
        ? `, about ${duration(((now - this.startedAt) / this.done) * Math.max(this.planned - this.done, 0))} left`
        : '';
    const text = `MethodAtlas: ${this.done} of ${plural(this.planned, 'test run')}${left}`;
    this.log.progress(text);
    if (process.stderr.isTTY || now - this.lineAt < LINE_EVERY_MS) return;
    this.lineAt = now;
    this.log.info(text);
  };
}
