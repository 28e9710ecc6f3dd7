/** Whether tags pass one of Vitest's `--tags-filter` expressions. Vitest does not tell a reporter which tests did. */
export function passesTagFilter(expression: string, tags: readonly string[]): boolean {
  const tokens = [...(expression.match(/&&|\|\||[!()]|[^\s!()&|]+/g) ?? [])];
  const take = (...words: string[]): boolean =>
    words.includes(tokens[0]?.toLowerCase() ?? '') && tokens.shift() !== undefined;

  const one = (): boolean => {
    if (take('!', 'not')) return !one();
    if (take('(')) {
      const inner = any();
      take(')');
      return inner;
    }
    const pattern = new RegExp(`^${(tokens.shift() ?? '').replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`);
    return tags.some((tag) => pattern.test(tag));
  };
  const all = (): boolean => {
    let holds = one();
    while (take('&&', 'and')) holds = one() && holds;
    return holds;
  };
  const any = (): boolean => {
    let holds = all();
    while (take('||', 'or')) holds = all() || holds;
    return holds;
  };
  return any();
}
