import type { Options } from '../config/schema.ts';
import { isSecurity, verdictOf } from '../evidence/entry.ts';
import { isListing } from '../evidence/findings.ts';
import { nameOf } from '../languages/index.ts';
import type { Atlas, Entry } from '../model/atlas.ts';
import type { Finding, Priority } from '../model/finding.ts';
import { ruleOf } from '../rules/index.ts';
import type { RuleText } from '../rules/rule.ts';
import { oneLine, sha256, shorten } from '../support/text.ts';
import { COLUMNS, isListed, prioritiesOf } from './columns.ts';
import { listedFindings } from './listed-findings.ts';

// GitHub keeps 5,000 results. GitLab refuses more, or a file over 10 MB, and drops longer messages.
const MOST_RESULTS = 5000;
const MOST_BYTES = 9_500_000;
const LONGEST_MESSAGE = 2000;
const MOST_RELATED = 20;

const SEVERITY: Record<Priority, string> = { critical: '9.1', high: '7.5', medium: '5.0', low: '2.0' };

const TEST_METHOD: RuleText = {
  title: 'Test',
  meaning: 'A test that is not known to verify a security control.',
  remedy: 'Nothing needs doing.',
};

const PROPERTIES = COLUMNS.filter(({ name }) => !/^(fqcn|method|display_name|source_root)$/.test(name)).map(
  (column) => ({
    column,
    key:
      column.name === 'tags' ? 'sourceTags' : column.name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
  }),
);

type Result = Omit<Finding, 'level'> & { level: Finding['level'] | 'none' };

export function renderSarif(atlas: Atlas, options: Options, warn?: (message: string) => void): string {
  const entries = new Map(atlas.entries.map((entry) => [entry.test.id, entry]));
  const priorities = prioritiesOf(atlas);
  const others =
    options.includeNonSecurity && !options.findingsOnly
      ? atlas.entries.filter((entry) => !isSecurity(entry) && isListed(entry, options))
      : [];
  const all: Result[] = [
    ...apart(listedFindings(atlas, options)).map((finding) =>
      options.sarifOmitScores ? withoutScores(finding) : finding,
    ),
    ...others.map(testMethodResult),
  ];

  const rules = new Map<string, object>();
  const results: string[] = [];
  let bytes = 0;
  for (const finding of all.slice(0, MOST_RESULTS)) {
    const result = JSON.stringify(resultOf(finding, entries.get(finding.testId ?? ''), priorities));
    bytes += Buffer.byteLength(result);
    if (bytes > MOST_BYTES) break;
    if (!rules.has(finding.rule)) rules.set(finding.rule, descriptorOf(finding));
    results.push(result);
  }

  const omittedResults = all.length - results.length;
  const cut = `The SARIF holds the ${results.length} most important of ${all.length} results, as GitHub and GitLab take no more. The CSV and JSON are whole.`;
  if (omittedResults > 0) warn?.(cut);
  const notices = [...atlas.provenance.caveats, ...(omittedResults > 0 ? [cut] : [])];
  const run = {
    tool: {
      driver: { name: 'MethodAtlas', semanticVersion: atlas.provenance.toolVersion, rules: [...rules.values()] },
    },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: notices.map((text) => ({
          level: 'warning',
          message: { text: text.replace(/[{}]/g, '$&$&') },
        })),
      },
    ],
    properties: { omittedResults },
  };
  const $schema = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
  // The results are text already, and go last into the one run.
  const head = JSON.stringify({ $schema, version: '2.1.0', runs: [run] }).slice(0, -'}]}'.length);
  return `${head},"results":[${results.join()}]}]}\n`;
}

/** GitLab takes results of one rule at one line for one. Those that are about a whole file get a line each. */
function apart(findings: readonly Finding[]): Finding[] {
  const next = new Map<string, number>();
  return findings.map((finding) => {
    const key = `${finding.rule} ${finding.file}`;
    const line = Math.max(finding.line, next.get(key) ?? 0);
    if (finding.testId || !/^(?:scan|results|control)\//.test(finding.rule)) return finding;
    next.set(key, line + 1);
    return { ...finding, line };
  });
}

const withoutScores = (finding: Finding): Finding => ({
  ...finding,
  message: finding.message
    .replace(/ \(interaction score [\d.]+\)| The model scores it .*/g, '')
    .replace(/only \d+% confidence/, 'low confidence'),
});

/** A pull request shows an alert only if all its lines are in the diff, so it has one: that of the check at fault, if any. */
function lineOf({ rule, line, evidence }: Result, entry: Entry | undefined): number {
  const isAboutChecks = /\/(?:weakened|changed)$/.test(rule);
  return evidence?.[0]?.line ?? (isAboutChecks ? entry?.test.checks[0]?.line : undefined) ?? line;
}

function testMethodResult(entry: Entry): Result {
  const { test } = entry;
  const message = oneLine(`${nameOf(test)} is ${verdictOf(entry) ? 'not a security test' : 'unclassified'}.`);
  const fingerprint = sha256(`test-method\n${test.id}`).slice(0, 32);
  return {
    rule: 'test-method',
    level: 'none',
    priority: 'low',
    file: test.file,
    line: test.line,
    testId: test.id,
    message,
    fingerprint,
  };
}

function descriptorOf({ rule: id, level, priority }: Result): object {
  const { title, meaning, remedy } = level === 'none' ? TEST_METHOD : ruleOf(id);
  const category = id.startsWith('security/') ? id.slice('security/'.length) : undefined;
  // A severity makes GitHub raise a security alert, which a sound test must not.
  const isAlert = level !== 'none' && !isListing({ rule: id });
  return {
    id,
    name: id.replace(/(?:^|[/-])(.)/g, (_, letter: string) => letter.toUpperCase()),
    shortDescription: { text: category ? `${title}: ${category}` : title },
    fullDescription: { text: meaning },
    help: { text: `${meaning} ${remedy}` },
    defaultConfiguration: { level },
    properties: {
      tags: level === 'none' ? ['test'] : [...new Set(['security', 'test', category ?? 'test'])],
      'security-severity': isAlert ? SEVERITY[priority] : undefined,
    },
  };
}

function resultOf(finding: Result, entry: Entry | undefined, priorities: Map<string, Priority>): object {
  const artifactLocation = { uri: finding.file.toWellFormed().split('/').map(encodeURIComponent).join('/') };
  const { test, source } = entry ?? {};
  const wholeLine = (line: number): object => {
    const length = source?.split('\n')[line - (test?.startLine ?? 0)]?.length ?? 0;
    return { startLine: line, startColumn: 1, endLine: line, endColumn: Math.max(1, length) + 1 };
  };
  const region = wholeLine(lineOf(finding, entry));
  // `[text](target)` would be a link, and `{0}` a placeholder.
  const asText = (text: string): string =>
    shorten(text.replaceAll('](', '] ('), LONGEST_MESSAGE / (/[{}]/.test(text) ? 2 : 1)).replace(/[{}]/g, '$&$&');
  return {
    ruleId: finding.rule,
    // One rule has findings of several priorities, and only the level can differ between its results.
    level: finding.level === 'warning' && finding.priority === 'low' ? 'note' : finding.level,
    message: { text: asText(finding.message) },
    locations: [
      {
        physicalLocation: { artifactLocation, region },
        logicalLocations: test && [{ fullyQualifiedName: `${test.fqcn}.${test.method}`, kind: 'member' }],
      },
    ],
    relatedLocations: finding.evidence?.slice(0, MOST_RELATED).map(({ line, label }, id) => ({
      id,
      physicalLocation: { artifactLocation, region: wholeLine(line) },
      message: { text: asText(label) },
    })),
    partialFingerprints: { primaryLocationLineHash: `${finding.fingerprint}:1` },
    properties: entry
      ? Object.fromEntries(PROPERTIES.map(({ key, column }) => [key, column.value(entry, priorities)]))
      : { priority: finding.priority },
  };
}
