/** The workspaces are published as one package, so their declarations must find the core under its published name. */
import { readFileSync, writeFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';

for (const file of globSync('dist/types/**/*.d.ts'))
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll("'@methodatlas/core'", "'methodatlas/core'"));
