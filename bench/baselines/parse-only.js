// Parses the named C# files on one thread, and does nothing else.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { argv } from 'node:process';
import { Language, Parser } from 'web-tree-sitter';

await Parser.init();
const parser = new Parser().setLanguage(
  await Language.load(createRequire(import.meta.url).resolve('#grammars/csharp')),
);
for (const file of argv.slice(2)) parser.parse(readFileSync(file, 'utf8')).delete();
