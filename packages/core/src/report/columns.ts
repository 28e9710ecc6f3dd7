import type { Options } from '../config/schema.ts';
import { decimal, driftOf, isSecurity, scoreOf, suggestedSections, verdictOf } from '../evidence/entry.ts';
import { statusOf } from '../evidence/status.ts';
import { countChecks, strengthOf } from '../evidence/strength.ts';
import type { Atlas, Entry } from '../model/atlas.ts';
import type { Priority } from '../model/finding.ts';
import { asvsId } from '../vocabulary/asvs.ts';
import { tagKey } from '../vocabulary/tags.ts';

/** Undefined is unknown or absent: blank in CSV, `-` in plain rows, `null` in JSON. */
export type Value = string | number | boolean | string[] | undefined;

export interface Column {
  name: string;
  /** Its label in plain rows. */
  label: string;
  isShown(options: Options): boolean | undefined;
  value(entry: Entry, priorities: Map<string, Priority>): Value;
  isDecimal?: boolean;
}

const always = (): boolean => true;
const withVerdicts = ({ ai, overrideFile }: Options): boolean => ai?.enabled === true || overrideFile !== undefined;
const withControls = ({ emitControls }: Options): boolean | undefined => emitControls;
const withDetails = ({ details }: Options): boolean | undefined => details;

const withDrift = ({ driftDetect }: Options): boolean | undefined => driftDetect;

const tagsBeyond = (tags?: string[], others?: string[]): string[] | undefined =>
  others && tags?.filter((tag) => !others.some((other) => tagKey(other) === tagKey(tag))).sort();

function column(name: string, isShown: Column['isShown'], value: Column['value'], rest: Partial<Column> = {}): Column {
  return { name, label: name.toUpperCase(), isShown, value, ...rest };
}

export const COLUMNS: Column[] = [
  column('fqcn', always, ({ test }) => test.fqcn, { label: '' }),
  column('method', always, ({ test }) => test.method, { label: '' }),
  column('loc', always, ({ test }) => (test.knownFrom ? undefined : test.endLine - test.startLine + 1)),
  column('tags', always, ({ test }) => test.tags),
  column('display_name', always, ({ test }) => test.displayName, { label: 'DISPLAY' }),
  column(
    'source_root',
    (options) => options.emitSourceRoot,
    ({ test }) => test.sourceRoot,
    { label: 'SRCROOT' },
  ),
  column(
    'content_hash',
    (options) => options.contentHash,
    ({ test }) => test.contentHash || undefined,
    { label: 'HASH' },
  ),
  column('ai_security_relevant', withVerdicts, (entry) => verdictOf(entry) && isSecurity(entry), {
    label: 'AI_SECURITY',
  }),
  column('ai_display_name', withVerdicts, (entry) => verdictOf(entry)?.displayName, { label: 'AI_DISPLAY' }),
  column('ai_tags', withVerdicts, (entry) => verdictOf(entry)?.tags),
  column('ai_reason', withVerdicts, (entry) => verdictOf(entry)?.reason),
  column('ai_interaction_score', withVerdicts, scoreOf, { isDecimal: true }),
  column(
    'ai_confidence',
    ({ ai }) => ai?.confidence,
    (entry) => verdictOf(entry)?.confidence,
    { isDecimal: true },
  ),
  column('tag_ai_drift', withDrift, driftOf),
  column('file', withDetails, ({ test }) => test.file),
  column('line', withDetails, ({ test }) => test.line),
  column('test_id', withDetails, ({ test }) => test.id),
  column('test_hash', withDetails, ({ test }) => test.testHash || undefined),
  column('status', withDetails, statusOf),
  column('outcome_checks', withDetails, ({ test }) => countChecks(test)?.outcome),
  column('interaction_checks', withDetails, ({ test }) => countChecks(test)?.interaction),
  column('classified_by', withDetails, (entry) => verdictOf(entry)?.by),
  column('priority', withDetails, ({ test }, priorities) => priorities.get(test.id)),
  column('check_strength', withDetails, ({ test }) => strengthOf(test)),
  column('known_from', withDetails, ({ test }) => (test.knownFrom ? 'results' : 'source')),
  column('mutants_reached', withDetails, ({ mutants }) => mutants?.reached),
  column('mutants_killed', withDetails, ({ mutants }) => mutants?.killed),
  column('controls', withControls, ({ controls = [] }) => controls),
  column('suggested_controls', withControls, (entry) => suggestedSections(entry).map(asvsId)),
  column('tags_added', withDrift, (entry) => tagsBeyond(entry.test.tags, verdictOf(entry)?.tags)),
  column('tags_removed', withDrift, (entry) => tagsBeyond(verdictOf(entry)?.tags, entry.test.tags)),
];

/** Report files hold every column but `source_root`, whatever was asked for. */
export function withAllColumns(options: Options): Options {
  return {
    ...options,
    contentHash: true,
    driftDetect: true,
    details: true,
    emitControls: true,
    ai: { enabled: true, confidence: true },
  };
}

/** An unclassified test has no confidence to fall short of, so only `securityOnly` leaves it out. */
export function isListed(entry: Entry, { securityOnly, minConfidence = 0 }: Options): boolean {
  return (!securityOnly || isSecurity(entry)) && (verdictOf(entry)?.confidence ?? 1) >= minConfidence;
}

/** Each test's highest priority. Findings come worst first, and accepted risks ask for nothing. */
export function prioritiesOf({ findings }: Atlas): Map<string, Priority> {
  const priorities = new Map<string, Priority>();
  for (const { testId, priority, accepted } of findings)
    if (testId && !accepted && !priorities.has(testId)) priorities.set(testId, priority);
  return priorities;
}

export function tableOf(
  atlas: Atlas,
  options: Options,
): { columns: Column[]; entries: Entry[]; rowOf: (entry: Entry) => Value[] } {
  const columns = COLUMNS.filter((each) => each.isShown(options));
  const priorities = prioritiesOf(atlas);
  const entries = atlas.entries.filter((entry) => isListed(entry, options));
  return { columns, entries, rowOf: (entry) => columns.map((each) => each.value(entry, priorities)) };
}

export function cellText(value: Value, of: Column | undefined): string {
  if (typeof value === 'number' && of?.isDecimal) return decimal(value);
  return Array.isArray(value) ? value.join(';') : String(value ?? '');
}

export function metadataLines({ provenance }: Atlas, { emitMetadata }: Options): string {
  if (!emitMetadata) return '';
  const taxonomy = provenance.taxonomy.replace(/[,;"\p{Cc}]/gu, ' ');
  return `# tool_version: ${provenance.toolVersion}\n# scan_timestamp: ${provenance.timestamp}\n# taxonomy: ${taxonomy}\n`;
}
