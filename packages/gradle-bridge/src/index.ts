#!/usr/bin/env node
/**
 * What the Gradle script and the MSBuild targets call. Copies of those files outlive releases, so
 * these flags never change. It exits 1 only when the gate fails.
 */
import { parseArgs } from 'node:util';
import { type Options, settingsDigest, startRun } from 'methodatlas/core';

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    digest: { type: 'boolean' },
    root: text,
    language: text,
    results: text,
    assembly: text,
    since: text,
    out: text,
    'fail-on': text,
    baseline: text,
    config: text,
    'override-file': text,
  },
});

// MSBuild passes a property that is not set as empty text.
const given = (value: string | undefined): string | undefined => (value === '' ? undefined : value);
const options: Options = {
  // Each task and framework needs a folder of its own, whatever the configuration says.
  out: values.out,
  failOn: given(values['fail-on'])?.split(','),
  baseline: given(values.baseline),
  config: given(values.config),
  overrideFile: given(values['override-file']),
};

const cwd = values.root ?? process.cwd();

if (values.digest) process.stdout.write(await settingsDigest(cwd, options));
else {
  const run = startRun({
    cwd,
    options,
    sources: { paths: positionals, language: values.language === 'csharp' ? 'csharp' : 'java' },
  });
  const passes = await run.finish({
    resultFiles: values.results === undefined ? undefined : [values.results],
    trx:
      values.assembly === undefined ? undefined : { assembly: values.assembly, since: Date.parse(values.since ?? '') },
  });
  process.exitCode = passes ? 0 : 1;
}
