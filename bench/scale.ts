import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generatedProject } from './generated.ts';
import { emptyCache, METHODATLAS, run, seconds } from './measure.ts';

const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

/** Time and peak memory of all report files, cold. */
export async function benchScale(): Promise<void> {
  for (const tests of [10_000, 30_000, 100_000]) {
    emptyCache();
    const timed = await run(
      [...METHODATLAS.toSpliced(1, 0, '--import', PRINT_PEAK), 'report'],
      generatedProject(tests / 25, 25),
    );
    const megabytes = Math.round(Number(/peak (\d+)/.exec(timed.stderr)?.[1]) / 1024);
    console.log(`report of ${tests} tests: ${seconds(timed.seconds)}, peak ${megabytes} MB`);
  }
}

/** Ten times the routes should take about ten times as long. */
export async function benchGuards(): Promise<void> {
  for (const routers of [100, 1000, 10_000]) {
    const folder = mkdtempSync(join(tmpdir(), 'methodatlas-routes-'));
    const route = (at: number): string =>
      `router.get('/${at}/:id', admin, (req, res) => {\n  if (find(req).ownerId !== req.user.id) return res.sendStatus(404);\n  res.end();\n});\n`;
    const names = Array.from({ length: routers }, (_, at) => `r${at}`);
    writeFileSync(
      join(folder, 'auth.js'),
      'exports.admin = (req, res, next) => (req.user.admin ? next() : res.sendStatus(403));',
    );
    for (const name of names)
      writeFileSync(
        join(folder, `${name}.js`),
        `const router = require('express').Router();\nconst { admin } = require('./auth');\n${Array.from({ length: 10 }, (_, at) => route(at)).join('')}module.exports = router;`,
      );
    writeFileSync(
      join(folder, 'app.js'),
      `const app = require('express')();\n${names.map((name) => `app.use('/${name}', require('./${name}'));\n`).join('')}`,
    );
    emptyCache();
    console.log(
      `guards of ${routers * 10} routes: ${seconds((await run([...METHODATLAS, 'guards'], folder)).seconds)}`,
    );
    rmSync(folder, { recursive: true });
  }
}
