import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { generatedProject, generatedRoutes } from './generated.ts';
import { METHODATLAS, run, seconds } from './measure.ts';

/** Runs in the page: the milliseconds from a changed address to the frame that shows it. */
const GO = `async (address) => {
  const start = performance.now();
  await new Promise((changed) => { addEventListener('hashchange', changed, { once: true }); location.hash = address; });
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return performance.now() - start;
}`;
/** The same for a key. */
const PRESS = `async (key) => {
  const start = performance.now();
  document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return performance.now() - start;
}`;
const ADDRESSES = [
  'tests?show=all',
  'tests?q=r',
  'tests?q=case1+password',
  'tests?sort=name',
  'findings',
  'controls',
  'guards',
  'guards?q=r12',
  'guards?by=entry',
  'review',
];

export async function benchPage(): Promise<void> {
  const folder = generatedProject(2000, 25, generatedRoutes(250));
  await run([...METHODATLAS, 'report', '-out', 'out'], folder);
  const executablePath = (await run(['which', 'chromium'], folder)).stdout.trim();
  const browser = await puppeteer.launch({ executablePath, args: ['--no-sandbox'] });
  const page = await browser.newPage();
  const start = performance.now();
  await page.goto(pathToFileURL(join(folder, 'out/methodatlas.html')).href + '#/tests');
  await page.waitForSelector('#inventory tbody tr');
  const usable = (performance.now() - start) / 1000;
  let slowest = 0;
  for (const address of ADDRESSES) slowest = Math.max(slowest, Number(await page.evaluate(`(${GO})('/${address}')`)));
  let slowestKey = 0;
  const press = async (keys: string): Promise<void> => {
    for (const key of keys) slowestKey = Math.max(slowestKey, Number(await page.evaluate(`(${PRESS})('${key}')`)));
  };
  await press('ynsjkuyynn');
  await page.evaluate(`(${GO})('/guards')`);
  await page.click('[data-rows] a');
  await page.waitForSelector('dialog[open]');
  await press('djdjkuu');
  await browser.close();
  console.log(
    `HTML of 50000 tests and 5000 guards: usable after ${seconds(usable)}, slowest view or filter ${Math.round(slowest)} ms, slowest key ${Math.round(slowestKey)} ms`,
  );
}
