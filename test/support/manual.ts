import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { ROOT } from './project.ts';

export const PAGES = globSync(['README.md', 'CHANGELOG.md', 'docs/*.md'], { cwd: ROOT }).sort();

export const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
export const section = (page: string, heading: string) =>
  read(`docs/${page}.md`).split(`\n## ${heading}\n`)[1].split('\n## ')[0];
export const blocksIn = (text: string) =>
  [...text.matchAll(/^```(\w+)\n([^]*?)^```/gm)].map(([, language, code]) => ({ language, code }));
export const block = (page: string, heading: string) => blocksIn(section(page, heading))[0].code;
