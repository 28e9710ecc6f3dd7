import { Agent, EnvHttpProxyAgent, fetch as undiciFetch } from 'undici';
import { UsageError } from '../../../support/errors.ts';

export interface Transport {
  fetch: typeof fetch;
  close(): Promise<void>;
}

const PLAIN_HEADER = /^(accept|content-type|user-agent|anthropic-version|anthropic-beta)$/;

/** As curl does, it takes `host:port` for an HTTP proxy. The value may hold a password, and is never shown. */
function proxyIn(variable: string): string | undefined {
  const written = (process.env[variable] ?? process.env[variable.toUpperCase()])?.trim();
  if (!written) return undefined;
  const address = written.includes('://') ? written : `http://${written}`;
  if (!URL.canParse(address) || !/^(?:https?|socks5?):/i.test(address))
    throw new UsageError(`${variable.toUpperCase()} is not the address of a proxy. Write it as http://host:port.`);
  return address;
}

export function openTransport(baseUrl: string, key: string | undefined, own: [string, string][]): Transport {
  // Node's own fetch gives up after 300 s without headers, which a local model can need, and ignores proxies.
  const limits = { headersTimeout: 0, bodyTimeout: 0 };
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(baseUrl).hostname);
  const dispatcher = isLoopback
    ? new Agent(limits)
    : new EnvHttpProxyAgent({ ...limits, httpProxy: proxyIn('http_proxy'), httpsProxy: proxyIn('https_proxy') });
  return {
    close: () => dispatcher.destroy(),
    fetch: async (url, init) => {
      // The SDKs add headers from their own environment variables, which were not set for this provider.
      const headers = [...new Headers(init?.headers)].filter(
        ([name, value]) => PLAIN_HEADER.test(name) || (key !== undefined && value.endsWith(key)),
      );
      const body = typeof init?.body === 'string' ? init.body : undefined;
      // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Node's own Response is a copy of undici's.
      return await undiciFetch(url as string, {
        method: init?.method,
        signal: init?.signal,
        body,
        headers: [...headers.filter(([name]) => !own.some(([other]) => other.toLowerCase() === name)), ...own],
        dispatcher,
        redirect: 'manual',
      });
    },
  };
}
