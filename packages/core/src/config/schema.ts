import * as z from 'zod/mini';
import { PRIORITIES } from '../model/finding.ts';
import { isRuleName } from '../support/rule-names.ts';
import { isSuffix, SUFFIX_FORM } from './java-tool.ts';

const OUTPUT_MODES = ['csv', 'plain', 'json', 'sarif', 'github-annotations'] as const;
const PROVIDER_NAMES = [
  'builtin',
  'auto',
  'ollama',
  'openai',
  'openrouter',
  'anthropic',
  'azure_openai',
  'groq',
  'xai',
  'mistral',
] as const;

const toggle = z.optional(z.boolean());
const text = z.optional(z.string().check(z.minLength(1)));
const texts = z.optional(z.array(z.string().check(z.minLength(1))));
const whole = (least: number, most: number): z.ZodMiniOptional<z.ZodMiniNumberFormat> =>
  z.optional(z.int().check(z.gte(least), z.lte(most)));
const A_DAY = 86_400;

const gateName = z.string().check(
  z.refine((name) => isRuleName(name) || PRIORITIES.some((priority) => priority === name), {
    error: `a rule such as placebo or security-test/skipped, or one of ${PRIORITIES.join(', ')}`,
  }),
);
const httpUrl = z.string().check(
  z.refine((url) => /^https?:\/\/[^/@]+(\/[^?#]*)?$/i.test(url) && URL.canParse(url), {
    error: 'an http:// or https:// address without credentials or a query',
  }),
);
const shard = z.string().check(
  z.refine((value) => /^[1-9]\d{0,3}\/[1-9]\d{0,3}$/.test(value) && parseInt(value) <= Number(value.split('/')[1]), {
    error: 'a shard such as 2/3',
  }),
);

export const aiSchema = z.strictObject({
  enabled: toggle,
  provider: z.optional(z.enum(PROVIDER_NAMES)),
  model: text,
  baseUrl: z.optional(httpUrl),
  apiKey: text,
  apiKeyEnv: text,
  apiVersion: text,
  headers: z.optional(
    z.array(z.string().check(z.regex(/^[\w-]+: *[ -~]+$/, { error: 'written as "Name: value", in ASCII' }))),
  ),
  taxonomyFile: text,
  taxonomyMode: z.optional(z.enum(['default', 'optimized'])),
  maxClassChars: whole(1, 1e8),
  timeoutSec: z.optional(z.number().check(z.gt(0), z.lte(A_DAY))),
  maxRetries: whole(0, 100),
  confidence: toggle,
  concurrency: whole(1, 256),
  budgetSec: z.optional(z.number().check(z.gte(0), z.lte(A_DAY))),
  cache: text,
  cacheOut: text,
  cacheOnly: toggle,
});

/** The one shape of `methodatlas.yaml`, of reporter and plugin options, and of the flags. */
export const optionsSchema = z.strictObject({
  outputMode: z.optional(z.enum(OUTPUT_MODES)),
  contentHash: toggle,
  driftDetect: toggle,
  emitSourceRoot: toggle,
  details: toggle,
  emitMetadata: toggle,
  securityOnly: toggle,
  minConfidence: z.optional(z.number().check(z.gte(0), z.lte(1))),
  includeNonSecurity: toggle,
  findingsOnly: toggle,
  sarifOmitScores: toggle,
  fileSuffixes: z.optional(z.array(z.string().check(z.minLength(1), z.refine(isSuffix, { error: SUFFIX_FORM })))),
  properties: z.optional(z.array(z.string().check(z.regex(/^\w+=/, { error: 'written as KEY=VALUE' })))),
  testMarkers: texts,
  exclude: texts,
  assertions: texts,
  decisiveCalls: texts,
  guards: texts,
  notGuards: texts,
  ai: z.optional(aiSchema),
  cacheDir: text,
  noCache: toggle,
  performance: toggle,
  workers: whole(1, 64),
  overrideFile: text,
  requireApproval: toggle,
  promoteAi: toggle,
  controls: text,
  emitControls: toggle,
  emitCoverage: toggle,
  coverageMapping: text,
  coverageFile: text,
  failOn: z.optional(z.array(gateName)),
  baseline: text,
  out: text,
  results: texts,
  mutations: texts,
  shard: z.optional(shard),
  noSource: toggle,
  allowIncomplete: toggle,
  config: text,
});

export type Options = z.infer<typeof optionsSchema>;
export type AiOptions = z.infer<typeof aiSchema>;
export type OutputMode = (typeof OUTPUT_MODES)[number];
export type ProviderName = (typeof PROVIDER_NAMES)[number];
