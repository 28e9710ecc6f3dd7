/** Generated projects whose truth is known: whatever is shown as passed did run, and passed every time. */
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { scan } from '../../dist/core.js';
import { type Files, Project } from '../support/project.ts';

const campaign = Number(process.env.METHODATLAS_CAMPAIGN ?? 1);
const settings = { seed: campaign, numRuns: 150 * campaign };
const CHILD = { passed: '', failed: '<failure/>', skipped: '<skipped/>' };
const outcome = fc.constantFrom('passed', 'passed', 'passed', 'failed', 'skipped');
const outcomes = fc.array(outcome, { minLength: 7, maxLength: 7 });
const testcase = (attributes: string, status: string) => `<testcase ${attributes}>${CHILD[status]}</testcase>`;

/** What really happened, by `file:line`. */
class Truth {
  readonly statuses = new Map<string, string[]>();
  private count = 0;
  constructor(private readonly outcomes: string[]) {}

  run(place: string) {
    const status = this.outcomes[this.count++ % this.outcomes.length];
    this.statuses.set(place, [...(this.statuses.get(place) ?? []), status]);
    return status;
  }
}

const tally = { truly: 0, shown: 0 };
async function expectNoFalsePass(files: Files, results: Files, truth: Truth, exclude: string[]) {
  const project = new Project({ ...files, ...results });
  const paths = Object.keys(results).map(project.path);
  if (paths.length === 0) return;
  for (const { test, outcome } of (await scan([project.dir], { noCache: true, results: paths, exclude })).entries) {
    // An excluded file's result that names no file is a row of its own, with no place in the source.
    if (test.knownFrom) continue;
    const real = truth.statuses.get(`${test.file}:${test.line}`) ?? [];
    const isShown = outcome.kind === 'matched' && outcome.executions.every(({ status }) => status === 'passed');
    const isTrue = real.length > 0 && real.every((status) => status === 'passed');
    if (isShown)
      expect(isTrue, `${test.file}:${test.line} in ${JSON.stringify({ ...files, ...results }, null, 1)}`).toBe(true);
    tally.truly += Number(isTrue);
    tally.shown += Number(isShown);
  }
}

/** Calling everything unknown would satisfy the property, and be useless. */
async function expectMostPassesShown(property: fc.IAsyncProperty<never>) {
  Object.assign(tally, { truly: 0, shown: 0 });
  await fc.assert(property, settings);
  expect(tally.shown / tally.truly).toBeGreaterThan(0.6);
}

const METHODS = ['denies', 'warning', 'rows'];
const javaClass = fc.record({
  module: fc.constantFrom('api', 'web', 'lib'),
  namespace: fc.constantFrom('a', 'b'),
  name: fc.constantFrom('AuthTest', 'Contract'),
  shownAs: fc.constantFrom('', 'Login', 'Contract'),
  // A `plain` method overrides without the annotation, which in Jupiter switches the test off.
  methods: fc.tuple(...METHODS.map(() => fc.constantFrom('none', 'none', 'test', 'test', 'plain', 'rows'))),
  base: fc.option(fc.nat()),
  runs: fc.boolean(),
  only: fc.option(fc.constantFrom(...METHODS), { freq: 2 }),
});

it('never passes a Java test falsely', async () => {
  const classes = fc.uniqueArray(javaClass, {
    minLength: 2,
    selector: (each) => each.module + each.namespace + each.name,
  });
  const writer = fc.constantFrom('surefire', 'displayed', 'gradle', 'downloaded');
  await expectMostPassesShown(
    fc.asyncProperty(classes, writer, outcomes, fc.subarray(['lib']), async (all, style, statuses, exclude) => {
      const files = {};
      const results = {};
      const truth = new Truth(statuses);
      const fileOf = (each) => `${each.module}/src/test/java/${each.namespace}/${each.name}.java`;
      const fqcnOf = (each) => `${each.namespace}.${each.name}`;
      // A compiler takes the module's own class of a name, and no class can extend a namesake.
      const baseOf = (each) => {
        const base = each.base === null ? undefined : all.slice(0, all.indexOf(each))[each.base % all.indexOf(each)];
        const isHidden =
          base && all.some((other) => other !== base && other.module === each.module && fqcnOf(other) === fqcnOf(base));
        return isHidden ? undefined : base;
      };
      all.forEach((each, index) => {
        const base = baseOf(each);
        const members = each.methods.map((kind, at) => {
          const head = { test: '@Test', plain: '', rows: '@ParameterizedTest(name = "{0}")' }[kind];
          return kind === 'none' ? '' : `${head} void ${METHODS[at]}(${kind === 'rows' ? 'String row' : ''}) {}`;
        });
        const shownAs = each.shownAs && `@DisplayName("${each.shownAs}")`;
        files[fileOf(each)] =
          `package ${each.namespace}; import org.junit.jupiter.api.*; ${shownAs} class ${each.name} ${base ? `extends ${fqcnOf(base)}` : ''} {\n${members.join('\n')}\n}`;
        if (!each.runs) return;

        const cases: string[] = [];
        const seen = new Set<string>();
        const className = (style === 'displayed' && each.shownAs) || fqcnOf(each);
        for (let owner = each; owner; owner = baseOf(owner))
          owner.methods.forEach((kind, at) => {
            const method = METHODS[at];
            const signature = `${at} ${kind === 'rows'}`;
            if (kind === 'none' || seen.has(signature)) return;
            seen.add(signature);
            if (kind === 'plain' || (each.only ?? method) !== method) return;
            const rows = style === 'gradle' ? ['denies', 'other'] : [`${method}(String)[1]`, `${method}(String)[2]`];
            for (const name of kind === 'rows' ? rows : [style === 'gradle' ? `${method}()` : method])
              cases.push(testcase(`classname="${className}" name="${name}"`, truth.run(`${fileOf(owner)}:${at + 2}`)));
          });
        const folder =
          { gradle: `${each.module}/build/test-results`, downloaded: `parts/${index}` }[style] ??
          `${each.module}/target/surefire-reports`;
        results[`${folder}/TEST-${fqcnOf(each)}.xml`] =
          `<testsuite name="${fqcnOf(each)}">${cases.join('')}</testsuite>`;
      });
      await expectNoFalsePass(files, results, truth, exclude);
    }),
  );
});

const script = fc.record({
  path: fc.constantFrom('a.test.js', 'b.test.js', 'lib/a.test.js', 'web/test/a.test.js'),
  runs: fc.boolean(),
  tests: fc.array(
    fc.record({
      suites: fc.constantFrom([], ['api'], ['api', 'denies'], ['user']),
      title: fc.constantFrom('denies', 'denies guest', 'guest', 'allows admin'),
      kind: fc.constantFrom('plain', 'plain', 'plain', 'rows', 'dead'),
    }),
    { minLength: 1, maxLength: 4 },
  ),
});

const WRITERS: Record<string, (file: string, suites: string[], title: string, status: string) => string> = {
  jest: (_, suites, title, status) =>
    testcase(`classname="${suites.join(' ')} ${title}" name="${suites.join(' ')} ${title}"`, status),
  template: (file, _, title, status) => testcase(`classname="${file}" name="${title}"`, status),
  vitest: (file, suites, title, status) =>
    testcase(`classname="${file}" name="${[...suites, title].join(' &gt; ')}"`, status),
  mocha: (file, suites, title, status) =>
    testcase(`classname="${suites.join(' ')}" name="${title}" file="/ci/${file}"`, status),
  node: (_, suites, title, status) =>
    suites.reduceRight(
      (inner, name) => `<testsuite name="${name}">${inner}</testsuite>`,
      testcase(`classname="test" name="${title}"`, status),
    ),
};

it('never passes a JS test falsely', async () => {
  const scripts = fc.uniqueArray(script, { minLength: 1, selector: ({ path }) => path });
  await expectMostPassesShown(
    fc.asyncProperty(
      scripts,
      fc.constantFrom(...Object.keys(WRITERS)),
      outcomes,
      fc.subarray(['lib']),
      async (all, style, statuses, exclude) => {
        const files = {};
        const cases = [] as string[];
        const truth = new Truth(statuses);
        for (const { path, runs, tests } of all)
          files[path] = tests
            .map(({ suites, title, kind }, at) => {
              for (const name of !runs || kind === 'dead'
                ? []
                : kind === 'rows'
                  ? ['denies guest', 'denies all']
                  : [title])
                cases.push(WRITERS[style](path, suites, name, truth.run(`${path}:${at + 1}`)));
              const call =
                kind === 'rows' ? 'for (const who of all) it(`denies ${who}`, () => {});' : `it('${title}', () => {});`;
              return suites.reduceRight(
                (inner, name) => `describe('${name}', () => { ${inner} });`,
                kind === 'dead' ? `if (never) ${call}` : call,
              );
            })
            .join('\n');
        await expectNoFalsePass(files, { 'junit.xml': `<testsuites>${cases.join('')}</testsuites>` }, truth, exclude);
      },
    ),
  );
});
