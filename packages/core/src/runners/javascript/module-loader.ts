/** Gives Node.js the switched text of ES modules. */
import type { LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { switchedText } from './journal.ts';

export const load: LoadHook = async (url, context, next) => {
  const loaded = await next(url, context);
  if (!url.startsWith('file:') || !loaded.source) return loaded;
  const { source } = loaded;
  const text = switchedText(fileURLToPath(url), typeof source === 'string' ? source : new TextDecoder().decode(source));
  return text === undefined ? loaded : { ...loaded, source: text };
};
