import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Asked {
  url: string;
  headers: IncomingHttpHeaders;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  body: any;
  /** The tests that the prompt lists. */
  methods: string[];
}

/** `text` and `stop` go into the wire format's usual reply; `json` replaces it; `hang` sends nothing. */
export interface Scripted {
  text?: string;
  stop?: string;
  json?: unknown;
  status?: number;
  headers?: Record<string, string>;
  hang?: boolean;
}

export const verdict = (method: string, changes = {}) => ({
  method,
  securityRelevant: true,
  tags: ['auth'],
  displayName: 'SECURITY: login - refused',
  reason: 'It expects a refusal.',
  interactionScore: 0,
  confidence: 0.9,
  ...changes,
});

export const answer = (tests: unknown[]) => JSON.stringify({ tests });

function usualReply(url: string, text: string, stop: string | undefined) {
  if (url.endsWith('/api/chat'))
    return {
      message: { content: text },
      done: true,
      done_reason: stop ?? 'stop',
      prompt_eval_count: 100,
      eval_count: 10,
    };
  if (url.endsWith('/messages'))
    return {
      content: [
        { type: 'thinking', thinking: '{' },
        { type: 'text', text },
      ],
      stop_reason: stop ?? 'end_turn',
      usage: { input_tokens: 100, output_tokens: 10 },
    };
  return {
    choices: [{ message: { content: text }, finish_reason: stop ?? 'stop' }],
    usage: { prompt_tokens: 100, completion_tokens: 10 },
  };
}

/** A provider on loopback that speaks every wire format. By default it calls every test a security test. */
export async function providerServer(
  script: (asked: Asked, count: number) => Scripted | undefined | Promise<Scripted | undefined> = () => undefined,
  isOllama = false,
) {
  const requests: Asked[] = [];
  const server = createServer(async (request, response) => {
    const { url = '', headers } = request;
    if (request.method === 'GET')
      return void response.writeHead(isOllama ? 200 : 404).end(isOllama ? '{"models":[]}' : '');
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const methods = JSON.parse(body.messages.at(-1).content.split('\n').at(-1)).map(({ method }) => method);
    const asked = { url, headers, body, methods };
    const reply = (await script(asked, requests.push(asked))) ?? {};
    if (reply.hang) return;
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(
      JSON.stringify(
        reply.json ?? usualReply(url, reply.text ?? answer(methods.map((method) => verdict(method))), reply.stop),
      ),
    );
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const flags = (provider = 'openai') => [
    '-ai',
    '-ai-provider',
    provider,
    '-ai-base-url',
    url,
    '-ai-model',
    'm',
    ...(provider === 'ollama' ? [] : ['-ai-api-key', KEY]),
  ];
  return { url, requests, flags, close };
}

export const KEY = 'sk-the-configured-key';
