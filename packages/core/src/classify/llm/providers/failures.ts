import { shorten } from '../../../support/text.ts';
import { isRecord } from '../../../support/validation.ts';
import { type Endpoint, ProviderError } from './provider.ts';

const SPENT =
  /insufficient_quota|credit_balance|credit balance|enforced_spend_limit|reached your specified .*usage limit/;

function messageIn(body: unknown): string {
  // OpenRouter keeps the host's own words apart.
  if (isRecord(body) && isRecord(body.metadata) && body.metadata.raw)
    return `${messageIn(body.message)}: ${messageIn(body.metadata.raw)}`;
  if (isRecord(body)) return messageIn(body.error ?? body.message ?? JSON.stringify(body));
  return typeof body === 'string' ? body : '';
}

/** Faults that no later request escapes, and that come as an ordinary bad request. */
const PERMANENT: [sign: RegExp, cause: string, remedy: string][] = [
  [/(?:incorrect|invalid) api.key|api.key (?:is )?(?:not valid|invalid)/i, 'refused the key', 'Check -ai-api-key-env'],
  [/model_decommissioned|has been (?:decommissioned|retired)/i, 'has retired the model', 'Name another with -ai-model'],
  [/api.version/i, 'refused the API version', 'Give a newer -ai-api-version, or a base URL that ends in /openai/v1/'],
  [/anthropic-workspace-id/i, 'needs a workspace', 'Add -ai-header "anthropic-workspace-id: ID"'],
  [/No endpoints found that/i, 'has no host that takes such a request', 'Name another model with -ai-model'],
  [/data policy/i, 'has no host for the model that promises not to keep your source', 'Name another with -ai-model'],
];

export function proxyFailure(status: number): ProviderError {
  const remedy =
    status === 407
      ? 'It wants a login: write HTTPS_PROXY as http://USER:PASSWORD@host:port'
      : 'Check HTTPS_PROXY and NO_PROXY';
  return new ProviderError(
    status >= 500 ? 'unreachable' : 'fatal',
    `the proxy refused the connection (HTTP ${status}). ${remedy}`,
  );
}

/** Sorts an error response, which may have come inside HTTP 200, by what can be done about it. */
export function httpFailure(
  { name, model, key = '', headers }: Endpoint,
  status: number,
  body: unknown,
  retryAfter?: string | null,
): ProviderError {
  const whole = JSON.stringify(body ?? '');
  // Some services echo the key, whole or in part, and a header may be a key too.
  const secrets = [key, ...headers.flatMap(([, value]) => value.split(' ').filter((word) => word.length >= 8))];
  const detail = secrets
    .reduce((text, secret) => (secret ? text.replaceAll(secret, '[key]') : text), messageIn(body))
    .replace(/\S*\*{3,}\S*/g, '[key]')
    .trim();
  const said = `HTTP ${status}${detail ? `: ${shorten(detail.replace(/\s+/g, ' '), 200)}` : ''}`;

  // OpenRouter holds credit back for requests that are under way, and frees it when they end.
  if (status === 402 && whole.includes('openrouter_in_flight_budget'))
    return new ProviderError('limited', `${name} answered ${said}`, retryAfter);
  if (status === 402 || SPENT.test(whole))
    return new ProviderError(
      'fatal',
      `the quota at ${name} is spent (${said}). Add credit, or use -ai-provider builtin`,
    );
  const [, cause, remedy] =
    (status === 400 || status === 404 ? PERMANENT.find(([sign]) => sign.test(whole)) : undefined) ?? [];
  if (cause) return new ProviderError('fatal', `${name} ${cause} (${said}). ${remedy ?? ''}`, undefined, status);
  // OpenRouter refuses a key with 401. Its 403 is a guardrail's or a moderator's word on one request.
  if (status === 401 || (status === 403 && name !== 'openrouter' && !/moderat|flagged/i.test(whole)))
    return new ProviderError('fatal', `${name} refused the key (${said}). Check -ai-api-key-env`);
  if (status === 404 || /model_not_found|invalid_model|not a valid model/i.test(whole)) {
    const remedy =
      name === 'ollama'
        ? `Run "ollama pull ${model}", or name another with -ai-model`
        : 'Check -ai-model and -ai-base-url';
    return new ProviderError(
      'fatal',
      `${name} does not know the model ${model} (${said}). ${remedy}`,
      undefined,
      status,
    );
  }
  if (status >= 300 && status < 400)
    return new ProviderError(
      'fatal',
      `${name} redirects (${said}), and the key is not sent on. Give the final address as -ai-base-url`,
    );
  // A request that is larger than the limit itself will never get through.
  if (status === 429)
    return new ProviderError(
      /request too large/i.test(whole) ? 'class' : 'limited',
      `${name} answered ${said}`,
      retryAfter,
      status,
    );
  const isTemporary = status === 408 || status === 409 || status >= 500;
  return new ProviderError(isTemporary ? 'temporary' : 'class', `${name} answered ${said}`, retryAfter, status);
}

/** Both SDKs throw errors of this shape for a response, and without a status for none. */
export function sdkFailure(endpoint: Endpoint, error: unknown): unknown {
  const {
    status,
    headers,
    error: body,
    message,
  } = error as { status?: number; headers?: Headers; error?: unknown; message?: string };
  return status ? httpFailure(endpoint, status, body ?? message, retryAfterIn(headers)) : error;
}

/** In seconds, or as a date. Azure gives milliseconds in a header of its own. */
export function retryAfterIn(headers: Pick<Headers, 'get'> | undefined): string | null | undefined {
  const milliseconds = parseFloat(headers?.get('retry-after-ms') ?? '');
  return milliseconds >= 0 ? String(milliseconds / 1000) : headers?.get('retry-after');
}
