#!/usr/bin/env node
/**
 * What the Gradle script and the MSBuild targets call. Copies of those files outlive releases, so
 * no flag is ever changed or taken away. It exits 1 only when the gate fails.
 */
import { beginRun, type Options, settingsDigest, startRun } from '@methodatlas/core';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    digest: { type: 'boolean' },
    begin: { type: 'boolean' },
    'no-build': { type: 'boolean' },
    began: text,
    stale: { type: 'boolean' },
    filtered: { type: 'boolean' },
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
else if (values.begin) process.stdout.write(await beginRun(cwd, options));
else {
  const isDotnet = values.language === 'csharp';
  const run = startRun({
    cwd,
    // The folder is named for the framework, or for the task.
    name: `${isDotnet ? 'dotnet test' : 'gradle'} ${basename(values.out ?? '')}`.trim(),
    options,
    began: values.began ?? '',
    ownsProcess: true,
    sources: { paths: positionals, language: isDotnet ? 'csharp' : 'java' },
  });
  const passes = await run.finish({
    resultFiles: values.results === undefined ? undefined : [values.results],
    isStale: values.stale,
    replayed: values['no-build'] ? 'the assemblies of an earlier build (--no-build)' : undefined,
    filters: values.filtered ? ['dotnet test: --filter'] : [],
    trx:
      values.assembly === undefined ? undefined : { assembly: values.assembly, since: Date.parse(values.since ?? '') },
  });
  process.exitCode = passes ? 0 : 1;
}
