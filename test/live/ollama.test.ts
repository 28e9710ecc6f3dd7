/** Checks the protocols and the cache against a real Ollama, not the model's judgement. See `docs/architecture.md`. */
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { resolve } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { parseCsv, Project } from '../support/project.ts';
import { answer, verdict } from '../support/provider-server.ts';
import { javaClass } from '../support/suites.ts';

const home = new Project({}, 'ollama');
let server: ReturnType<Project['start']> | undefined;
let url: string;

beforeAll(async () => {
  const model = process.env.METHODATLAS_LIVE_MODEL;
  if (!model) throw new Error('Set METHODATLAS_LIVE_MODEL to a GGUF file, or to a folder with safetensors weights.');
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  url = `http://127.0.0.1:${(probe.address() as AddressInfo).port}`;
  await once(probe.close(), 'close');

  Object.assign(home.env, {
    HOME: home.dir,
    OLLAMA_MODELS: home.path('models'),
    OLLAMA_HOST: url,
    OLLAMA_NO_CLOUD: '1',
  });
  server = home.start('ollama', ['serve']);
  await vi.waitFor(() => fetch(`${url}/api/tags`), 60_000);
  const template =
    '{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n';
  // So small a model needs to be shown an answer, as the OpenAI-compatible schema cannot bound its replies.
  const example = `MESSAGE user [{"method":"check","line":1}]\nMESSAGE assistant """${answer([verdict('check')])}"""`;
  home.write({ Modelfile: `FROM ${resolve(model)}\nTEMPLATE """${template}"""\nPARAMETER top_k 1\n${example}\n` });
  const { code, output } = await home.run('ollama', ['create', 'small']);
  expect(code, output).toBe(0);
});

afterAll(async () => {
  server?.child.kill();
  await server?.done;
});

const CLAIMS = ['rejectsWrongPassword', 'deniesGuests', 'formatsDate', 'escapesHtml'];
const create = () =>
  new Project(
    Object.fromEntries(
      CLAIMS.map((name, n) => [`T${n}.java`, javaClass(`T${n}`, `@Test void check() { assertTrue(app.${name}()); }`)]),
    ),
  );
const flags = (provider: string, model = 'small') =>
  `-details -ai -ai-provider ${provider} -ai-base-url ${url} -ai-model ${model} -ai-api-key unused -ai-timeout-sec 300 -ai-max-retries 0`.split(
    ' ',
  );

it.each([
  ['ollama', 'ollama'],
  ['openai', 'openai'],
  ['auto', 'ollama'],
])('gets answers through %s, and then has them cached', async (provider, answerer) => {
  const project = create();
  const first = await project.cli(...flags(provider));
  expect(first.stderr).toMatch(/4 requests, 0 cache hits, [1-9]\d* input and [1-9]\d* output tokens/);
  expect(
    parseCsv(first.stdout).map((row) => row.classified_by),
    first.stderr,
  ).toEqual(CLAIMS.map(() => `${answerer}:small`));
  expect(await project.cli(...flags(provider))).toMatchObject({
    stdout: first.stdout,
    stderr: expect.stringContaining('0 requests, 4 cache hits'),
  });
});

it.each(['ollama', 'openai'])('exits 2 on a model that %s does not have', async (provider) => {
  expect(await create().cli(...flags(provider, 'absent'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('absent'),
  });
});
