import { oneLine } from './text.ts';

/** Where messages for people go. Data never passes through it. */
export interface Log {
  info: (message: string) => void;
  warn: (message: string) => void;
  /** Overwrites itself, and shows only on a terminal. */
  progress: (message: string) => void;
}

export function standardErrorLog(): Log {
  let showsProgress = false;
  const clear = (): void => {
    if (showsProgress) process.stderr.write('\r\x1b[K');
    showsProgress = false;
  };
  const info = (message: string): void => {
    clear();
    // CI systems obey `::command::` and `##[command]` in any output, so users' text must not form one.
    const lines = message.split('\n').map((line) =>
      oneLine(line)
        .replace(/^(\s*):(?=:)/, '$1: ')
        .replace(/##(?=(vso|teamcity)?\[)/g, '## '),
    );
    process.stderr.write(`${lines.join('\n')}\n`);
  };
  return {
    info,
    warn: (message) => {
      info(`MethodAtlas warning: ${message}`);
    },
    progress(message) {
      if (!process.stderr.isTTY) return;
      clear();
      process.stderr.write(message);
      showsProgress = message !== '';
    },
  };
}

/** Keeps messages until `release`, and drops progress until then. */
export function holdBack(log: Log): Log & { release(): void } {
  let waiting: [keyof Log, string][] | undefined = [];
  const pass =
    (level: keyof Log) =>
    (message: string): void => {
      if (!waiting) log[level](message);
      else if (level !== 'progress') waiting.push([level, message]);
    };
  return {
    info: pass('info'),
    warn: pass('warn'),
    progress: pass('progress'),
    release() {
      for (const [level, message] of waiting ?? []) log[level](message);
      waiting = undefined;
    },
  };
}

export const print = (text: string): void => {
  process.stdout.write(text);
};
