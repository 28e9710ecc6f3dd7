import { type Endpoint, type Manner, type Prompt, ProviderError, type Reply, type Send } from './provider.ts';

/** As OpenAI advises. */
const REASONING_TOKENS = 25_000;
const REJECTS_SCHEMA =
  /response.format|json.schema|output.config|structured output|No endpoints found that (?:can handle|support)/i;
const REJECTS_ALLOWANCE = /max_(?:completion_)?tokens|context length|too large/i;

/** Learns from a model's refusals whether it can enforce a schema, and how much room it needs and takes. */
export function adapting(
  { mayReason }: Endpoint,
  sendOnce: (prompt: Prompt, manner: Manner, signal: AbortSignal) => Promise<Reply>,
): Send {
  let enforcesSchema = true;
  let room: 'untried' | 'wide' | 'narrow' = mayReason ? 'wide' : 'untried';

  const send: Send = async (prompt, signal) => {
    const withSchema = enforcesSchema;
    const given = room;
    try {
      const allowance = (given === 'wide' ? REASONING_TOKENS : 4096) + 300 * prompt.tests;
      const reply = await sendOnce(prompt, { enforcesSchema, allowance }, signal);
      // It thought until it had no room left to answer.
      if (given !== 'untried' || reply.text !== '' || !/length|max_tokens/.test(reply.stoppedBy ?? '')) return reply;
      if (room === 'untried') room = 'wide';
    } catch (error) {
      const said =
        error instanceof ProviderError && [400, 404, 413, 422, 429].includes(error.status ?? 0) ? error.message : '';
      if (withSchema && REJECTS_SCHEMA.test(said) && !/api.version/i.test(said)) enforcesSchema = false;
      else if (given === 'wide' && REJECTS_ALLOWANCE.test(said)) room = 'narrow';
      else throw error;
    }
    return send(prompt, signal);
  };
  return send;
}
