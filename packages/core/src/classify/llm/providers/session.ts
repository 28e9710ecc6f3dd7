import { setMaxListeners } from 'node:events';
import type { AiOptions } from '../../../config/schema.ts';
import type { Log } from '../../../support/terminal.ts';
import type { Connection } from './connect.ts';
import { proxyFailure } from './failures.ts';
import { Pace, pause, waitBefore } from './pace.ts';
import { type Endpoint, type Prompt, ProviderError } from './provider.ts';

const WAIT_WORTH_SAYING_MS = 10_000;
/** After this many classes in a row failed despite their retries, the provider is plainly down. */
const FAILURES_IN_A_ROW = 5;
const OF_ONE_CLASS = /context|too l(?:ong|arge)|tokens|moderat|filter|flagged|policy|guardrail|injection/i;
const OUT_OF_TIME = 'the time for the model (-ai-budget-sec) ran out; the next run continues';

/** All requests of one scan to one provider, under the one retry policy. */
export class Session {
  readonly usage = { requests: 0, inputTokens: 0, outputTokens: 0 };
  readonly endpoint: Endpoint;
  /** Why no more requests are sent. */
  private stoppedBy: ProviderError | undefined;
  private lastFailure: ProviderError | undefined;
  private failuresInARow = 0;
  private hasAnswered = false;
  private readonly refusals: string[] = [];
  private readonly pace: Pace;

  constructor(
    private readonly connection: Connection,
    private readonly options: AiOptions,
    private readonly budget: AbortSignal,
    private readonly log: Log,
  ) {
    this.pace = new Pace(budget);
    this.endpoint = connection.endpoint;
    setMaxListeners(0, budget);
  }

  /** The text of a finished answer. */
  async ask(prompt: Prompt): Promise<string> {
    for (let attempt = 0; ;) {
      const startedAt = this.stoppedBy ? 0 : await this.pace.turn();
      if (this.stoppedBy) throw this.stoppedBy;
      if (this.budget.aborted) throw new ProviderError('class', OUT_OF_TIME);
      const failure = await this.attempt(prompt);
      if (typeof failure === 'string') return failure;
      if (failure.kind === 'class') throw this.noteRefusal(failure);

      this.lastFailure = failure;
      // A rate limit is no failure of this request, and uses up none of its retries.
      if (failure.kind === 'limited' && this.waitsOut(failure, startedAt)) continue;
      if (failure.kind === 'fatal' || failure.kind === 'limited') this.stoppedBy = failure;
      else if (attempt < (this.options.maxRetries ?? 1)) {
        await pause(waitBefore(attempt++, failure.retryAfter), this.budget);
        continue;
      } else if (++this.failuresInARow >= FAILURES_IN_A_ROW)
        this.stoppedBy ??= new ProviderError(
          failure.kind,
          `no more requests were sent after ${FAILURES_IN_A_ROW} failures in a row: ${failure.message}`,
        );
      throw failure;
    }
  }

  /** Ends the session, and says why the provider could not start, if it could not. */
  async close(): Promise<string | undefined> {
    await this.connection.transport.close();
    const failure = this.stoppedBy?.kind === 'fatal' ? this.stoppedBy : this.lastFailure;
    return !this.hasAnswered && failure && failure.kind !== 'temporary' && failure.kind !== 'limited'
      ? `The model cannot be used: ${failure.message}.`
      : undefined;
  }

  /** A provider that has never answered, and calls one request after another bad in the same words, will take none. */
  private noteRefusal(failure: ProviderError): ProviderError {
    const { message, status } = failure;
    if (this.hasAnswered || (status !== 400 && status !== 403) || OF_ONE_CLASS.test(message)) return failure;
    this.refusals.push(message);
    if (this.refusals.filter((each) => each === message).length >= FAILURES_IN_A_ROW)
      this.stoppedBy ??= new ProviderError('fatal', `${message}, to every request. Check -ai-model and -ai-base-url`);
    return failure;
  }

  private waitsOut({ retryAfter }: ProviderError, startedAt: number): boolean {
    const wait = this.pace.limited(startedAt, retryAfter);
    if (wait && wait >= WAIT_WORTH_SAYING_MS)
      this.log.info(`MethodAtlas: ${this.endpoint.name} limits the rate. Waiting ${Math.round(wait / 1000)} s.`);
    return wait !== undefined;
  }

  private async attempt(prompt: Prompt): Promise<string | ProviderError> {
    const { name, key, baseUrl = '' } = this.endpoint;
    const seconds = this.options.timeoutSec ?? 90;
    const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
    this.usage.requests++;
    try {
      const reply = await this.connection.send(prompt, AbortSignal.any([timeout, this.budget]));
      this.hasAnswered = true;
      this.failuresInARow = 0;
      this.pace.answered();
      this.usage.inputTokens += reply.inputTokens ?? 0;
      this.usage.outputTokens += reply.outputTokens ?? 0;
      if (reply.stoppedBy === undefined)
        return key && key.length >= 8 ? reply.text.replaceAll(key, '[key]') : reply.text;
      const how = /length|max_tokens|context/.test(reply.stoppedBy)
        ? 'the answer was cut off'
        : /refus|filter/.test(reply.stoppedBy)
          ? 'the model refused'
          : 'the model did not finish';
      return new ProviderError('class', `${how} (${reply.stoppedBy})`);
    } catch (error) {
      if (error instanceof ProviderError) return error;
      if (this.budget.aborted) return new ProviderError('class', OUT_OF_TIME);
      if (timeout.aborted)
        return new ProviderError('temporary', `${name} timed out after ${seconds} s (-ai-timeout-sec)`);
      const proxyStatus = proxyStatusIn(error);
      if (proxyStatus) return proxyFailure(proxyStatus);
      const code = rootCode(error);
      if (code === undefined || /^(UND_ERR_SOCKET|ECONNRESET|EPIPE)$/.test(code))
        return new ProviderError('temporary', `${name} sent a broken response`);
      const remedy = name === 'ollama' ? 'Start it with "ollama serve"' : 'Check -ai-base-url and the network';
      return new ProviderError(
        'unreachable',
        `${name} cannot be reached at ${baseUrl} (${code}). ${remedy}, or use -ai-provider builtin`,
      );
    }
  }
}

/** The system's error code, which fetch and the SDKs wrap several times. */
function rootCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code } = error as NodeJS.ErrnoException;
  return (
    rootCode(error.cause) ??
    (typeof code === 'string' ? code : error.message === 'bad port' ? 'a port that fetch refuses' : undefined)
  );
}

/** undici reports a proxy's refusal of a tunnel only in a message. */
function proxyStatusIn(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  const status = /Proxy (?:response|Authentication Required) \((\d+)\)/.exec(error.message)?.[1];
  return status ? Number(status) : proxyStatusIn(error.cause);
}
