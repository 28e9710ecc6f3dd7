import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import type { Project } from './project.ts';
import { program } from './toolchains.ts';

export const BROWSERS = [
  { name: 'chrome', path: program('chromium') },
  { name: 'firefox', path: program('firefox-esr') ?? program('firefox') },
] as const;

/** A report in a browser's tab. */
export class Tab {
  constructor(readonly page: Page) {}

  texts = (selector: string) => this.page.$$eval(selector, (found) => found.map((each) => each.textContent));
  text = async (selector: string) => (await this.texts(selector)).join('\n');
  hash = () => this.page.evaluate('location.hash');
  listed = () => this.texts('#inventory tbody a');
  value = (name: string) => this.page.$eval(`select[name=${name}]`, (select) => select.value);
  choose = (name: string, value: string) => this.page.select(`select[name=${name}]`, value);

  /** Does something that changes the address, and waits for the page to follow. */
  async navigate(act: () => Promise<unknown>) {
    await this.page.evaluate(
      "void (window.moved = new Promise((done) => addEventListener('hashchange', () => done(), { once: true })))",
    );
    await act();
    await this.page.evaluate('window.moved');
  }

  go = (hash: string) => this.navigate(() => this.page.evaluate((to) => void (location.hash = to), hash));
  back = () => this.navigate(() => this.page.evaluate('history.back()'));

  /** Reloads from inside. The browser learns late of a change of address, so its own reload may load the one before. */
  async reload() {
    await this.page.evaluate('window.isOld = true');
    // The page may be gone before it answers.
    await this.page.evaluate('location.reload()').catch(() => undefined);
    await this.page.waitForFunction("!window.isOld && document.readyState === 'complete'");
  }

  /** The visible link, button or label that holds this text. */
  async find(text: string, selector = 'a, button, label') {
    const found = await this.page.evaluateHandle(
      (wanted, among) =>
        [...document.querySelectorAll(among)].find(
          (each) => each.checkVisibility() && each.textContent.includes(wanted),
        ),
      text,
      selector,
    );
    return found.asElement()!;
  }

  click = async (text: string) => (await this.find(text)).click();
  follow = (text: string) => this.navigate(() => this.click(text));

  async fill(label: string, text: string) {
    await (await this.find(label, 'label')).click();
    await this.page.keyboard.type(text);
  }

  async press(...keys: string[]) {
    for (const key of keys) {
      const isShifted = /^[A-Z]$/.test(key);
      if (isShifted) await this.page.keyboard.down('Shift');
      await this.page.keyboard.press(key);
      if (isShifted) await this.page.keyboard.up('Shift');
    }
  }

  async violations() {
    await this.page.evaluate(`window.axe || (() => { ${axe.source} })(), 0`);
    return this.page.evaluate(
      'axe.run().then((run) => run.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`))',
    );
  }
}

/** Starts the browser for a suite. A test fails on any error in the page, and on any request. */
export function useBrowser({ name, path }: (typeof BROWSERS)[number]) {
  let browser: Browser;
  beforeAll(async () => {
    browser = await puppeteer.launch({
      browser: name,
      executablePath: path,
      args: name === 'chrome' ? ['--no-sandbox'] : [],
    });
  }, 120_000);
  afterAll(() => browser.close());

  return async function open(project: Project, hash = '', width = 1280) {
    const downloadBehavior = { policy: 'allow', downloadPath: project.dir } as const;
    const context = await browser.createBrowserContext({ downloadBehavior });
    const page = await context.newPage();
    const url = pathToFileURL(project.path('reports/methodatlas/methodatlas.html')).href;
    const faults: string[] = [];
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('pageerror', (error) => faults.push(String(error)));
    page.on('request', (request) => /^(?:http|ws)/.test(request.url()) && faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.setViewport({ width, height: 800 });
    await page.goto(url + hash);
    return new Tab(page);
  };
}
