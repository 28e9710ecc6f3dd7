/** MSBuild takes variables for properties, and this one names a file to import. */
import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { readResults } from '../../results/read.ts';
import { filesWritten, type Hook, type SeenRun, shipped, writtenIn } from '../hook.ts';

export const dotnetHook: Hook = {
  attach({ has }) {
    const variable = ['CustomAfterMicrosoftCommonTargets', 'CustomAfterMicrosoftCSharpTargets'].find(
      (name) => !process.env[name],
    );
    return variable && has(/\.[cf]sproj$/)
      ? [{ variable, value: shipped('hooks/dotnet/Watch.targets'), separator: ';' }]
      : [];
  },

  collect(session, since) {
    const runs = writtenIn(session, /^dotnet-.*\.txt$/).map(async (path): Promise<SeenRun> => {
      const said = new Map(
        readFileSync(path, 'utf8')
          .split(/\r?\n/)
          .map((line) => [line.split('=')[0], line.slice(line.indexOf('=') + 1)]),
      );
      const own = path.replace(/\.txt$/, '.trx');
      // With a TRX logger of the user's, there is none of ours.
      const resultFiles = existsSync(own)
        ? []
        : filesWritten(['**/*.trx', said.get('results') ?? ''], session.root, since).filter((file) =>
            file.endsWith('.trx'),
          );
      const { files } = await readResults(session.root, existsSync(own) ? [own] : []);
      return {
        name: `dotnet test ${said.get('framework') ?? ''}`,
        resultFiles,
        read: files.map((file) => ({ ...file, source: basename(own), times: undefined, isFromHook: true })),
        filters: said.get('filtered') === 'true' ? ['dotnet test: --filter'] : [],
        replayed: said.get('noBuild') === 'true' ? 'the assemblies of an earlier build (--no-build)' : undefined,
      };
    });
    return Promise.all(runs);
  },
};
