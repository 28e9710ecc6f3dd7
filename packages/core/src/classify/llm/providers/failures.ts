import { shorten } from '../../../support/text.ts';
import { isRecord } from '../../../support/validation.ts';
import { type Endpoint, ProviderError } from './provider.ts';

const SPENT = /insufficient_quota|credit_balance|credit balance|enforced_spend_limit/;

function messageIn(body: unknown): string {
  if (isRecord(body)) return messageIn(body.error ?? body.message ?? JSON.stringify(body));
  return typeof body === 'string' ? body : '';
}

/** Sorts an error response, which may have come inside HTTP 200, by what can be done about it. */
export function httpFailure(
  { name, model, key }: Endpoint,
  status: number,
  body: unknown,
  retryAfter?: string | null,
): ProviderError {
  const whole = JSON.stringify(body ?? '');
  // Some services echo the key, whole or in part.
  const detail = (key ? messageIn(body).replaceAll(key, '[key]') : messageIn(body))
    .replace(/\S*\*{3,}\S*/g, '[key]')
    .trim();
  const said = `HTTP ${status}${detail ? `: ${shorten(detail.replace(/\s+/g, ' '), 200)}` : ''}`;

  if (status === 402 || SPENT.test(whole))
    return new ProviderError(
      'fatal',
      `the quota at ${name} is spent (${said}). Add credit, or use -ai-provider builtin`,
    );
  if (status === 401 || (status === 403 && !/moderat|flagged/i.test(whole)))
    return new ProviderError('fatal', `${name} refused the key (${said}). Check -ai-api-key-env`);
  if (status === 404 || /model_not_found|invalid_model|not a valid model/i.test(whole)) {
    const remedy =
      name === 'ollama'
        ? `Run "ollama pull ${model}", or name another with -ai-model`
        : 'Check -ai-model and -ai-base-url';
    return new ProviderError('fatal', `${name} does not know the model ${model} (${said}). ${remedy}`);
  }
  if (status >= 300 && status < 400)
    return new ProviderError(
      'fatal',
      `${name} redirects (${said}), and the key is not sent on. Give the final address as -ai-base-url`,
    );
  const isTemporary = status === 408 || status === 409 || status === 429 || status >= 500;
  return new ProviderError(isTemporary ? 'temporary' : 'class', `${name} answered ${said}`, retryAfter);
}

/** Both SDKs throw errors of this shape for a response, and without a status for none. */
export function sdkFailure(endpoint: Endpoint, error: unknown): unknown {
  const {
    status,
    headers,
    error: body,
    message,
  } = error as { status?: number; headers?: Headers; error?: unknown; message?: string };
  return status ? httpFailure(endpoint, status, body ?? message, headers?.get('retry-after')) : error;
}

/** Whether the model cannot enforce a schema, so that the prompt must do. */
export function rejectsSchema(error: unknown): boolean {
  return (
    error instanceof ProviderError &&
    /HTTP (400|422).*(response.format|json.schema|output.config|structured output)/i.test(error.message)
  );
}
