import type { ProviderName } from '../../../config/schema.ts';

export type RemoteName = Exclude<ProviderName, 'builtin' | 'auto'>;

export interface ProviderRow {
  wire: 'ollama' | 'openai' | 'azure' | 'anthropic';
  /** Without `/v1`. */
  baseUrl?: string;
  /** Reasoning models reject `max_tokens` and any temperature; other services know only `max_tokens`. */
  tokenField?: 'max_tokens' | 'max_completion_tokens';
  /** Its models reason unless told not to. */
  mayReason?: true;
  /** Added to every request. */
  body?: Record<string, unknown>;
  /** How its keys, and the variables that hold them, usually start. */
  keyHint?: RegExp;
}

export const PROVIDERS: Record<RemoteName, ProviderRow> = {
  ollama: { wire: 'ollama', baseUrl: 'http://localhost:11434' },
  openai: { wire: 'openai', baseUrl: 'https://api.openai.com', tokenField: 'max_completion_tokens', mayReason: true },
  openrouter: {
    wire: 'openai',
    baseUrl: 'https://openrouter.ai/api',
    keyHint: /^(sk-or-|OPENROUTER)/,
    body: {
      // Else it may route to a host that ignores the schema or keeps the source, and drop the prompt's middle.
      provider: { require_parameters: true, data_collection: 'deny' },
      plugins: [{ id: 'context-compression', enabled: false }],
    },
  },
  anthropic: { wire: 'anthropic', baseUrl: 'https://api.anthropic.com', keyHint: /^(sk-ant-|ANTHROPIC)/ },
  azure_openai: { wire: 'azure', mayReason: true, tokenField: 'max_completion_tokens', keyHint: /^AZURE/ },
  groq: {
    wire: 'openai',
    baseUrl: 'https://api.groq.com/openai',
    tokenField: 'max_completion_tokens',
    keyHint: /^(gsk_|GROQ)/,
  },
  xai: { wire: 'openai', baseUrl: 'https://api.x.ai', keyHint: /^(xai-|XAI)/ },
  mistral: { wire: 'openai', baseUrl: 'https://api.mistral.ai', keyHint: /^MISTRAL/ },
};

export interface Endpoint extends ProviderRow {
  name: RemoteName;
  model: string;
  key?: string;
  /** The variable that should have held the key. */
  keyVariable?: string;
  /** Azure's route that is named for no deployment and takes no version. */
  isAzureV1: boolean;
  apiVersion: string;
  headers: [name: string, value: string][];
  concurrency: number;
}

export interface Prompt {
  system: string;
  user: string;
  schema: Record<string, unknown>;
  /** How many tests it asks about, which sizes the answer. */
  tests: number;
}

export interface Reply {
  text: string;
  /** Why the model stopped, unless it finished its answer. */
  stoppedBy?: string;
  inputTokens?: number;
  outputTokens?: number;
}

/** One request, without retries. */
export type Send = (prompt: Prompt, signal: AbortSignal) => Promise<Reply>;

/** What a model takes of a request. It is learned from the provider's refusals. */
export interface Manner {
  enforcesSchema: boolean;
  /** Room for the answer, and for the reasoning that some models count against the same limit. */
  allowance: number;
}

/**
 * `class` concerns one request; `temporary` and `unreachable` are worth a retry; `limited` slows all requests; after `fatal` no
 * request can succeed.
 */
export type FailureKind = 'class' | 'temporary' | 'limited' | 'unreachable' | 'fatal';

export class ProviderError extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly retryAfter?: string | null,
    /** Of the HTTP response, if the request itself was refused. */
    readonly status?: number,
  ) {
    super(message);
  }
}
