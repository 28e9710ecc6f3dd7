const DIRECTIVE =
  /^[ \t]*#[ \t]*(if|elif|else|endif|region|endregion|pragma|nullable|define|undef|warning|error|line)\b/;

/**
 * Replaces preprocessor lines with spaces, so that offsets stay. With `first` or `last`, the other
 * branches of each `#if` that has several go too.
 */
export function blankDirectives(text: string, kept: 'all' | 'first' | 'last'): string {
  if (!new RegExp(DIRECTIVE, 'm').test(text)) return text;
  const lines = text.split('\n');
  const blank = (from: number, to: number): void => {
    for (let index = from; index < to; index++) lines[index] = ' '.repeat(lines[index]?.length ?? 0);
  };

  const open: number[][] = [];
  lines.forEach((line, index) => {
    const directive = DIRECTIVE.exec(line)?.[1];
    if (!directive) return;
    // Inside a verbatim string, such a line may hold the closing quote.
    if (/^(if|el|endif)/.test(directive) || !/";\s*$|"\);\s*$/.test(line)) blank(index, index + 1);
    if (directive === 'if') open.push([index]);
    else if (directive === 'elif' || directive === 'else') open.at(-1)?.push(index);
    else if (directive === 'endif') {
      const branches = open.pop() ?? [];
      if (kept === 'first') blank(branches[1] ?? index, index);
      else if (kept === 'last') blank(branches[0] ?? index, branches.at(-1) ?? index);
    }
  });
  return lines.join('\n');
}
