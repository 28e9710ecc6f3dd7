import type { AiOptions } from '../../../config/schema.ts';
import { UsageError } from '../../../support/errors.ts';
import { isRecord } from '../../../support/validation.ts';
import { type Endpoint, PROVIDERS, type RemoteName, type Send } from './provider.ts';
import type { Transport } from './transport.ts';

export interface Connection {
  endpoint: Endpoint;
  send: Send;
  transport: Transport;
}

const NAMES = Object.keys(PROVIDERS) as RemoteName[];
const OFFER = 'use -ai-provider builtin, which needs no model';

/** The providers that the options can mean, in the order in which `auto` tries them. */
export function endpointsFor(ai: AiOptions): Endpoint[] {
  const typedKey = (ai.apiKey ?? process.env[ai.apiKeyEnv ?? ''])?.trim();
  const key = typedKey === '' ? undefined : typedKey;
  const endpoint = (name: RemoteName): Endpoint => ({
    ...PROVIDERS[name],
    name,
    key,
    keyVariable: ai.apiKeyEnv,
    baseUrl: (ai.baseUrl ?? PROVIDERS[name].baseUrl)?.replace(/(\/v1)?\/*$/, ''),
    model: ai.model ?? 'qwen2.5-coder:7b',
    isAzureV1: /\/openai\/v1\/*$/.test(ai.baseUrl ?? ''),
    headers: (ai.headers ?? []).map((header) => [
      header.slice(0, header.indexOf(':')),
      header.slice(header.indexOf(':') + 1).trim(),
    ]),
    apiVersion: ai.apiVersion ?? '2024-10-21',
    // A local Ollama queues what it cannot run at once, and the wait would count against the timeout.
    concurrency: name === 'ollama' ? 2 : 12,
  });
  if (ai.provider && ai.provider !== 'auto' && ai.provider !== 'builtin') return [endpoint(ai.provider)];
  if (ai.cacheOnly) return NAMES.map(endpoint);

  // A key is for a hosted provider, so it goes neither to Ollama nor to a rival of the one that issued it.
  const issuer = NAMES.find((name) => [key, ai.apiKeyEnv].some((text) => PROVIDERS[name].keyHint?.test(text ?? '')));
  return [
    { ...endpoint('ollama'), key: undefined, ...(key && { headers: [] }) },
    ...(key ? [endpoint(issuer ?? 'openai')] : []),
  ];
}

export async function connect(endpoints: Endpoint[], provider: string): Promise<Connection> {
  const { openTransport } = await import('./transport.ts');
  for (const endpoint of endpoints) {
    const { name, baseUrl, key, keyVariable, wire } = endpoint;
    if (!baseUrl) throw new UsageError(`${name} needs your resource's address as -ai-base-url.`);
    if (!key && wire !== 'ollama') {
      const cause =
        keyVariable && /^[A-Z_][A-Z\d_]*$/.test(keyVariable)
          ? `the environment variable ${keyVariable} is empty`
          : 'none is configured';
      throw new UsageError(
        `${name} needs an API key, and ${cause}. Name a variable that holds it with -ai-api-key-env, or ${OFFER}.`,
      );
    }
    if (key && !/^[!-~]+$/.test(key))
      throw new UsageError(`The API key for ${name} holds a space or a character outside ASCII. Copy it again.`);

    const transport = openTransport(baseUrl, key, endpoint.headers);
    if (provider === 'auto' && wire === 'ollama' && !(await isOllama(baseUrl, transport))) {
      await transport.close();
      continue;
    }
    if (wire === 'ollama')
      return {
        endpoint,
        transport,
        send: (await import('./ollama.ts')).ollamaSender(endpoint, baseUrl, transport.fetch),
      };
    const sender =
      wire === 'anthropic'
        ? (await import('./anthropic.ts')).anthropicSender
        : (await import('./openai.ts')).openAiSender;
    return { endpoint, transport, send: sender(endpoint, baseUrl, transport.fetch) };
  }
  throw new UsageError(
    `No Ollama answers at ${endpoints[0]?.baseUrl ?? ''}, and no API key is configured. Start Ollama, give -ai-api-key-env, or ${OFFER}.`,
  );
}

async function isOllama(baseUrl: string, transport: Transport): Promise<boolean> {
  try {
    const body: unknown = await (
      await transport.fetch(`${baseUrl}/api/tags`, { signal: AbortSignal.timeout(5000) })
    ).json();
    return isRecord(body) && 'models' in body;
  } catch {
    return false;
  }
}
