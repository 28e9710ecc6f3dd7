/** Keeps what the environment and the command line hold out of reports. */

const SECRET_NAME =
  /secret|token|passw|(?<![a-z])(?:pass|pw|pat|key|dsn)(?![a-z])|apikey|credential|auth(?!or)|private|cookie|_pwd/i;
const PASSWORD_IN_ADDRESS = /:\/\/[^\s:/@]*:([^\s/@]+)@/;
/** A shorter value, or a lone word such as `password`, stands in tests' names for reasons of its own. */
const isTelling = (value: string): boolean => value.length >= 6 && !/^[a-z]{1,9}$/.test(value);

/** Replaces the values of variables and flags whose names speak of secrets. */
export function secretRemover(command: readonly string[], env = process.env): (text: string) => string {
  const typed = command
    .flatMap((argument) => argument.split(/\s+/))
    .flatMap((word, at, words): [string, string][] => {
      const [, name = '', value] = /^(.*)=(.*)$/.exec(word.replace(/=+$/, '')) ?? [];
      if (value !== undefined) return [[name, value]];
      return [[words[at - 1]?.startsWith('-') ? (words[at - 1] ?? '') : '', word]];
    });
  const secrets = [...Object.entries(env), ...typed]
    .flatMap(([name, value = '']) => [
      SECRET_NAME.test(name) ? value.replace(/^['"]|['"]$/g, '') : '',
      PASSWORD_IN_ADDRESS.exec(value)?.[1] ?? '',
    ])
    .filter(isTelling)
    .sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
}
