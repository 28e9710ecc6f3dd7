/** `go test -exec` starts each test program through ours. */
import { join } from 'node:path';
import { readGoTestLog } from '../../results/formats/go-test.ts';
import { readResults, type ResultsFile } from '../../results/read.ts';
import { stemOf } from '../../support/paths.ts';
import { someOf } from '../../support/text.ts';
import { compiled, fromHook, type Hook, runQuietly, shipped, writtenIn } from '../hook.ts';

const SOURCES = ['main.go', 'output.go', 'journal.go'];

/** For this machine, with the installed toolchain, whatever the project is built for. */
const PLAIN = {
  GOFLAGS: '-buildvcs=false',
  GOOS: '',
  GOARCH: '',
  GOTOOLCHAIN: 'local',
  GOWORK: 'off',
  CGO_ENABLED: '0',
};
const PROGRAM = process.platform === 'win32' ? 'hook.exe' : 'hook';

export const goHook: Hook = {
  async attach(session) {
    if (!session.has(/_test\.go$/)) return [];
    const sources = SOURCES.map((name) => shipped(`hooks/go/exec/${name}`));
    const folder = await compiled(session, sources, (into) =>
      runQuietly('go', ['build', '-o', join(into, PROGRAM), ...sources], {
        cwd: into,
        env: { ...process.env, ...PLAIN },
      }),
    );
    if (!folder) return [];
    // The variable hides what `go env -w` has set.
    const saved = process.env.GOFLAGS
      ? ''
      : await runQuietly('go', ['env', 'GOFLAGS'], { cwd: folder }).then(
          ({ stdout }) => stdout.trim(),
          () => '',
        );
    // Go's cache does not see what a test starts, so a result from it may be of other code.
    const value = `-count=1 '-exec="${join(folder, PROGRAM)}"'`;
    return [
      ...(saved ? [{ variable: 'GOFLAGS', value: saved, separator: ' ' }] : []),
      { variable: 'GOFLAGS', value, separator: ' ', programs: ['go'] },
    ];
  },

  async collect(session, _, [program = '', ...args]) {
    const [log] = writtenIn(session, /^go\.jsonl$/);
    if (!log) return [];
    const content = await readGoTestLog(log);
    const packages = /^go(?:testsum)?$/.test(stemOf(program)) ? args.filter((each) => /^\.(?:\/|$)/.test(each)) : [];
    if (packages.length > 0 && !packages.includes('./...'))
      content.filters?.push(`go test: packages ${someOf(packages)}`);
    const specs = await readResults(session.root, writtenIn(session, /^ginkgo-.*\.xml$/));
    const ofSpecs = specs.files.map((file): ResultsFile => ({
      ...file,
      source: 'ginkgo',
      times: undefined,
      isFromHook: true,
    }));
    const run = fromHook('go test', content);
    return [{ ...run, read: [...(run.read ?? []), ...ofSpecs] }];
  },
};
