import { readdirSync, readFileSync } from 'node:fs';

/** The licence of each package that one of the bundled files comes from. */
export function thirdPartyNotices(bundledFiles: readonly string[]): string {
  const folders = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')) as Record<
      'name' | 'version' | 'license',
      string
    >;
    const texts = readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  return `${['MethodAtlas includes these works.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
