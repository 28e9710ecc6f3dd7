import OpenAI, { APIError } from 'openai';
import { isRecord } from '../../../support/validation.ts';
import { adapting } from './adapting.ts';
import { httpFailure, sdkFailure } from './failures.ts';
import type { Endpoint, Send } from './provider.ts';

/** What compatible services really send, which is looser than the SDK's type. */
interface Completion {
  error?: { code?: unknown };
  choices?: {
    error?: { code?: unknown };
    finish_reason?: string | null;
    message?: { refusal?: string | null; content?: string | { type: string; text?: string }[] | null };
  }[];
  usage?: { prompt_tokens?: number; completion_tokens?: number };
}

/** The SDK keeps only the `error` field of a refusal, which Mistral and others do not have. */
class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    message: string | undefined,
    headers: Headers,
  ): APIError {
    return APIError.generate(status, isRecord(body) && !('error' in body) ? { error: body } : body, message, headers);
  }
}

export function openAiSender(endpoint: Endpoint, baseUrl: string, transport: typeof fetch): Send {
  const { model, key = '', tokenField = 'max_tokens' } = endpoint;
  const isAzure = endpoint.wire === 'azure';
  const client = new Client({
    apiKey: key,
    baseURL:
      isAzure && !endpoint.isAzureV1
        ? `${baseUrl.replace(/\/openai$/, '')}/openai/deployments/${encodeURIComponent(model)}`
        : `${baseUrl}/v1`,
    defaultQuery: isAzure && !endpoint.isAzureV1 ? { 'api-version': endpoint.apiVersion } : undefined,
    defaultHeaders: isAzure ? { 'api-key': key, authorization: null } : { authorization: `Bearer ${key}` },
    fetch: transport,
    // The session has the one retry policy, and the timeout.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
  });

  return adapting(endpoint, async (prompt, { enforcesSchema, allowance }, signal) => {
    let completion: Completion;
    try {
      completion = await client.chat.completions.create(
        {
          model,
          messages: [
            { role: 'system', content: prompt.system },
            { role: 'user', content: prompt.user },
          ],
          // OpenRouter would route only to hosts that know whichever format is named.
          response_format: enforcesSchema
            ? { type: 'json_schema', json_schema: { name: 'verdicts', strict: true, schema: prompt.schema } }
            : endpoint.name === 'openrouter'
              ? undefined
              : { type: 'json_object' },
          [tokenField]: allowance,
          ...endpoint.body,
        },
        { signal },
      );
    } catch (error) {
      throw sdkFailure(endpoint, error);
    }

    const choice = completion.choices?.[0];
    const error = completion.error ?? choice?.error;
    if (error) throw httpFailure(endpoint, typeof error.code === 'number' ? error.code : 500, error);
    const content = choice?.message?.content ?? '';
    const reason = choice?.message?.refusal ? 'refusal' : (choice?.finish_reason ?? 'no reason given');
    return {
      text:
        typeof content === 'string' ? content : content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
      stoppedBy: reason === 'stop' ? undefined : reason,
      inputTokens: completion.usage?.prompt_tokens,
      outputTokens: completion.usage?.completion_tokens,
    };
  });
}
