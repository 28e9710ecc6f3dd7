import { httpFailure, retryAfterIn } from './failures.ts';
import type { Endpoint, Send } from './provider.ts';

interface ChatResponse {
  error?: unknown;
  message?: { content?: string };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

/** Code has about three bytes a token; two leaves room for what does not. */
const BYTES_A_TOKEN = 2;

export function ollamaSender(endpoint: Endpoint, baseUrl: string, transport: typeof fetch): Send {
  // Ollama reloads the model whenever the context changes, so it only grows, and in large steps.
  let context = 4096;
  return async ({ system, user, schema, tests }, signal) => {
    const answerTokens = 1024 + 200 * tests;
    while (context < Buffer.byteLength(system + user) / BYTES_A_TOKEN + answerTokens) context *= 2;
    const response = await transport(`${baseUrl}/api/chat`, {
      method: 'POST',
      signal,
      headers: {
        'content-type': 'application/json',
        ...(endpoint.key ? { authorization: `Bearer ${endpoint.key}` } : {}),
      },
      body: JSON.stringify({
        model: endpoint.model,
        messages: [
          { role: 'system', content: system },
          { role: 'user', content: user },
        ],
        format: schema,
        stream: false,
        think: false,
        // By default a long prompt silently loses its front, where the instructions are.
        truncate: false,
        shift: false,
        options: { num_ctx: context, num_predict: answerTokens, temperature: 0 },
      }),
    });
    if (!response.ok)
      throw httpFailure(endpoint, response.status, await response.text(), retryAfterIn(response.headers));
    const body = (await response.json()) as ChatResponse;
    if (body.error) throw httpFailure(endpoint, 500, body.error);
    const reason = body.done === false ? 'length' : (body.done_reason ?? 'stop');
    return {
      text: body.message?.content ?? '',
      stoppedBy: reason === 'stop' ? undefined : reason,
      inputTokens: body.prompt_eval_count,
      outputTokens: body.eval_count,
    };
  };
}
