import Anthropic from '@anthropic-ai/sdk';
import { httpFailure, rejectsSchema, sdkFailure } from './failures.ts';
import { type Endpoint, outputAllowance, type Send } from './provider.ts';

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
  let enforcesSchema = true;

  const send: Send = async (prompt, signal) => {
    const withSchema = enforcesSchema;
    let message: Partial<Anthropic.Message> & { error?: unknown };
    try {
      // No temperature: the API rejects it.
      message = await client.messages.create(
        {
          model: endpoint.model,
          max_tokens: outputAllowance(prompt),
          system: prompt.system,
          messages: [{ role: 'user', content: prompt.user }],
          output_config: withSchema ? { format: { type: 'json_schema', schema: prompt.schema } } : undefined,
        },
        { signal },
      );
    } catch (error) {
      const failure = sdkFailure(endpoint, error);
      if (!withSchema || !rejectsSchema(failure)) throw failure;
      enforcesSchema = false;
      return send(prompt, signal);
    }
    if (message.error) throw httpFailure(endpoint, 500, message.error);
    return {
      text: (message.content ?? []).map((block) => (block.type === 'text' ? block.text : '')).join(''),
      stoppedBy: message.stop_reason === 'end_turn' ? undefined : (message.stop_reason ?? 'no reason given'),
      inputTokens: message.usage?.input_tokens,
      outputTokens: message.usage?.output_tokens,
    };
  };
  return send;
}
