import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { generatedProject } from './generated.ts';
import { METHODATLAS, run, seconds } from './measure.ts';

/** Runs in the page: the milliseconds from a changed filter to the frame that shows it. */
const FILTER = `async (id, value) => {
  const start = performance.now();
  const field = Object.assign(document.getElementById(id), { value });
  field.dispatchEvent(new Event('input', { bubbles: true }));
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return performance.now() - start;
}`;
const CHANGES = [
  ['verdict', ''],
  ['search', 'r'],
  ['search', 'case1 password'],
  ['search', ''],
  ['category', 'auth'],
  ['priority', '0'],
];

export async function benchPage(): Promise<void> {
  const folder = generatedProject(2000, 25);
  await run([...METHODATLAS, 'report', '-out', 'out'], folder);
  const executablePath = (await run(['which', 'chromium'], folder)).stdout.trim();
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  const start = performance.now();
  await page.goto(pathToFileURL(join(folder, 'out/methodatlas.html')).href);
  await page.locator('#tests tbody tr').first().waitFor();
  const usable = (performance.now() - start) / 1000;
  let slowest = 0;
  for (const change of CHANGES)
    slowest = Math.max(slowest, await page.evaluate<number>(`(${FILTER})(...${JSON.stringify(change)})`));
  await browser.close();
  console.log(`HTML of 50000 tests: usable after ${seconds(usable)}, slowest filter ${Math.round(slowest)} ms`);
}
