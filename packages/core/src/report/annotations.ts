import type { Options } from '../config/schema.ts';
import type { Atlas } from '../model/atlas.ts';
import { gateFailures } from '../gate/failures.ts';
import { ruleOf } from '../rules/index.ts';
import { listedFindings } from './listed-findings.ts';

const escapeData = (text: string): string =>
  text.replaceAll('%', '%25').replaceAll('\r', '%0D').replaceAll('\n', '%0A');
const escapeProperty = (text: string): string => escapeData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

/** GitHub shows only the first ten of each level, so what fails the gate leads, then what is new. */
export function renderAnnotations(atlas: Atlas, options: Options): string {
  const failures = new Set(gateFailures(atlas, options.failOn));
  return listedFindings(atlas, options)
    .sort(
      (a, b) =>
        Number(failures.has(b)) - Number(failures.has(a)) || Number(a.inBaseline ?? 0) - Number(b.inBaseline ?? 0),
    )
    .map((finding) => {
      const { level, file, line, rule, message } = finding;
      const command = failures.has(finding) ? 'error' : level === 'note' ? 'notice' : level;
      const title = escapeProperty(`${ruleOf(rule).title} (${rule})`);
      return `::${command} file=${escapeProperty(file)},line=${line},title=${title}::${escapeData(message)}\n`;
    })
    .join('');
}
