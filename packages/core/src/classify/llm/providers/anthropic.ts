import Anthropic from '@anthropic-ai/sdk';
import { adapting } from './adapting.ts';
import { httpFailure, sdkFailure } from './failures.ts';
import type { Endpoint, Send } from './provider.ts';

export function anthropicSender(endpoint: Endpoint, baseUrl: string, transport: typeof fetch): Send {
  const client = new Anthropic({
    apiKey: endpoint.key,
    authToken: null,
    baseURL: baseUrl,
    fetch: transport,
    // The session has the one retry policy, and the timeout.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
  });

  return adapting(endpoint, async (prompt, { enforcesSchema, allowance }, signal) => {
    let message: Partial<Anthropic.Message> & { error?: unknown };
    try {
      // No temperature: the API rejects it.
      message = await client.messages.create(
        {
          model: endpoint.model,
          max_tokens: allowance,
          system: prompt.system,
          messages: [{ role: 'user', content: prompt.user }],
          output_config: enforcesSchema ? { format: { type: 'json_schema', schema: prompt.schema } } : undefined,
        },
        { signal },
      );
    } catch (error) {
      throw sdkFailure(endpoint, error);
    }
    if (message.error) throw httpFailure(endpoint, 500, message.error);
    return {
      text: (message.content ?? []).map((block) => (block.type === 'text' ? block.text : '')).join(''),
      stoppedBy: message.stop_reason === 'end_turn' ? undefined : (message.stop_reason ?? 'no reason given'),
      inputTokens: message.usage?.input_tokens,
      outputTokens: message.usage?.output_tokens,
    };
  });
}
