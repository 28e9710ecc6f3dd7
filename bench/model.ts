import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { generatedProject } from './generated.ts';
import { emptyCache, METHODATLAS, run, seconds } from './measure.ts';

const LATENCY_MS = 200;
const VERDICT = {
  securityRelevant: false,
  tags: [],
  displayName: '',
  reason: 'Plain.',
  interactionScore: 0,
  confidence: 1,
};

function replyTo(body: unknown): string {
  const prompt = (body as { messages: { content: string }[] }).messages.at(-1)?.content ?? '';
  const asked = JSON.parse(prompt.slice(prompt.lastIndexOf('\n'))) as { method: string }[];
  const content = JSON.stringify({ tests: asked.map(({ method }) => ({ method, ...VERDICT })) });
  return JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] });
}

/** 200 classes against a slow provider on loopback. */
export async function benchModel(): Promise<void> {
  let requests = 0;
  const server = createServer((request, response) => {
    requests++;
    void Promise.all([json(request), setTimeout(LATENCY_MS)]).then(([body]) =>
      response.setHeader('content-type', 'application/json').end(replyTo(body)),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const folder = generatedProject(200, 5);
  const scan = async (name: string, ...extra: string[]): Promise<number> => {
    requests = 0;
    const timed = await run(
      [...METHODATLAS, '-ai', '-ai-provider', 'openai', '-ai-base-url', url, '-ai-api-key', 'bench-key', ...extra],
      folder,
    );
    console.log(`model, ${name}: ${seconds(timed.seconds)}, ${requests} requests`);
    return timed.seconds;
  };
  emptyCache();
  const serial = await scan('one request at a time', '-ai-concurrency', '1', '-no-cache');
  console.log(`  ${(serial / (await scan('default'))).toFixed(1)}× as fast`);
  await scan('second run');
  server.close();
}
