import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { AiOptions } from '../../../config/schema.ts';
import type { Connection } from './connect.ts';
import { type Endpoint, type Prompt, ProviderError } from './provider.ts';

const FIRST_BACK_OFF_MS = 500;
const LONGEST_WAIT_MS = 30_000;
/** After this many classes in a row failed despite their retries, the provider is plainly down. */
const FAILURES_IN_A_ROW = 5;
const OUT_OF_TIME = 'the time for the model (-ai-budget-sec) ran out; the next run continues';

/** How long to wait before retry number `attempt`, counted from 0. */
export function waitBefore(attempt: number, retryAfter: string | null | undefined): number {
  const asked = /^[\d.]+$/.test(retryAfter ?? '')
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter ?? '') - Date.now();
  const backOff = FIRST_BACK_OFF_MS * 2 ** attempt * (1 + Math.random() / 4);
  return Math.min(LONGEST_WAIT_MS, Number.isNaN(asked) ? backOff : Math.max(0, asked));
}

/** All requests of one scan to one provider, under the one retry policy. */
export class Session {
  readonly usage = { requests: 0, inputTokens: 0, outputTokens: 0 };
  readonly endpoint: Endpoint;
  /** Why no more requests are sent. */
  private stoppedBy: ProviderError | undefined;
  private lastFailure: ProviderError | undefined;
  private failuresInARow = 0;
  private hasAnswered = false;

  constructor(
    private readonly connection: Connection,
    private readonly options: AiOptions,
    private readonly budget: AbortSignal,
  ) {
    this.endpoint = connection.endpoint;
    setMaxListeners(0, budget);
  }

  /** The text of a finished answer. */
  async ask(prompt: Prompt): Promise<string> {
    for (let attempt = 0; ; attempt++) {
      if (this.stoppedBy) throw this.stoppedBy;
      if (this.budget.aborted) throw new ProviderError('class', OUT_OF_TIME);
      const failure = await this.attempt(prompt);
      if (typeof failure === 'string') return failure;
      if (failure.kind === 'class') throw failure;

      this.lastFailure = failure;
      if (failure.kind === 'fatal') this.stoppedBy = failure;
      else if (attempt < (this.options.maxRetries ?? 1)) {
        await setTimeout(waitBefore(attempt, failure.retryAfter), undefined, { signal: this.budget }).catch(
          () => undefined,
        );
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
    return !this.hasAnswered && failure && failure.kind !== 'temporary'
      ? `The model cannot be used: ${failure.message}.`
      : undefined;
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
