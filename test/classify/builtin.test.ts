import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { BUILTIN, Project, ROOT, type Row } from '../support/project.ts';
import { javaClass } from '../support/suites.ts';

const CASES: [title: string, body: string, firstTag: string | undefined][] = [
  ['rejects an expired token', 'expect(verify(expired).status).toBe(401)', 'auth'],
  ["cannot read another user's order", 'expect(getOrder(otherUser).status).toBe(403)', 'access-control'],
  ['fails to decrypt tampered ciphertext', 'expect(() => aes.decrypt(changed)).toThrow()', 'crypto'],
  ['strips markup', `expect(clean('<script>alert(1)</script>')).toBe('')`, 'injection'],
  ['rejects path traversal', `expect(() => open('../../etc/passwd')).toThrow()`, 'input-validation'],
  ['redacts the password', `expect(describeUser(user)).not.toContain(password)`, 'data-protection'],
  ['sorts orders by date', 'login(admin); expect(listOrders()[0].id).toBe(2)', undefined],
  ['constructor throws on a null argument', 'expect(() => new TokenOptions(null)).toThrow(TypeError)', undefined],
  ['splits the text into tokens', `expect(tokenize('a b')).toHaveLength(2)`, undefined],
];
const source = (tag = '') => CASES.map(([title, body]) => `it("${title}${tag}", () => { ${body}; });`).join('\n');
const classify = (files: Record<string, string>) => new Project(files).rows(...BUILTIN, '-ai-confidence');
const verdicts = (rows: Row[]) => rows.map((row) => [row.ai_tags, row.ai_confidence, row.ai_reason]);

let rows: Row[];
beforeAll(async () => {
  rows = await classify({ 'a.test.js': source() });
});

it.each(CASES.map(([title, , tag], index) => [title, tag, index] as const))('takes "%s" for %s', (_, tag, index) => {
  expect([rows[index].ai_security_relevant, rows[index].ai_tags.split(';')[1]]).toEqual([String(!!tag), tag]);
});

it('quotes in each security reason words that the test has', () => {
  rows.forEach((row, index) => {
    const quoted = [...row.ai_reason.matchAll(/(?<= )'(.+?)'(?=[,;.])/g)].map(([, text]) => text.toLowerCase());
    if (row.ai_security_relevant === 'true') expect(quoted, row.ai_reason).not.toEqual([]);
    for (const word of quoted.flatMap((text) => text.split(' ')))
      expect(CASES[index].join().toLowerCase()).toContain(word);
  });
});

it('gives a test the same verdict whatever was classified before it', async () => {
  const reversed = await classify({ 'a.test.js': source().split('\n').reverse().join('\n') });
  expect(verdicts(reversed).reverse()).toEqual(verdicts(rows));
});

it('never takes the security tag for a signal', async () => {
  expect(verdicts(await classify({ 'a.test.js': source(' @security') }))).toEqual(verdicts(rows));
  const tagged = (tag: string) =>
    classify({
      'A.java': javaClass('A', `@Test @Tag("${tag}") void adds() { assertEquals(2, add(1, 1)); }`),
      'B.cs': `class B { [Fact, Trait("Category", "${tag}"), TestCategory("${tag}")] void Adds() { Assert.Equal(2, Add(1, 1)); } }`,
      'c.test.js': `it('adds', { tags: ['${tag}'] }, () => { expect(add(1, 1)).toBe(2); });`,
    });
  expect(verdicts(await tagged('security'))).toEqual(verdicts(await tagged('fast')));
});

it("makes a display name of a method's name", async () => {
  const [row] = await classify({
    'A.java': javaClass('A', '@Test void testExpiredJWTToken_isUnauthorized() { assertEquals(401, login()); }'),
  });
  expect(row.ai_display_name).toBe('SECURITY: auth - expired JWT token is unauthorized');
});

it.each([
  ['javascript:', "expect(isScriptProtocol('javascript:')).toBe(true)"],
  ['__proto__', "expect(merge({}, '__proto__')).toEqual({})"],
])('takes a test with %s in it for at least doubtful, and says so', async (attack, body) => {
  const [row] = await classify({ 'a.test.js': `it('returns a value', () => { ${body}; });` });
  expect([row.ai_security_relevant, row.ai_reason]).toEqual(['true', expect.stringContaining(`'${attack}'`)]);
});

it('quotes no everyday word of the code as a reason', async () => {
  const [row] = await classify({
    'A.java': javaClass('A', '@Test void deniesGuest() { verify(response).sendError(403); }'),
  });
  expect(row.ai_reason).toMatch(/^It seems to be about (?!.*'verify')/);
});

it('is surer of a vague test among security tests than among plain ones', async () => {
  const vague = "it('keeps the result', () => { expect(run(token).ok).toBe(true); });";
  const chanceAmong = async (cases: typeof CASES) => {
    const others = cases.map(([title, body]) => `it("${title}", () => { ${body}; });`);
    const [row] = await classify({ 'a.test.js': [vague, ...others].join('\n') });
    return row.ai_security_relevant === 'true' ? Number(row.ai_confidence) : 1 - Number(row.ai_confidence);
  };
  expect(await chanceAmong(CASES.slice(0, 3))).toBeGreaterThan(await chanceAmong(CASES.slice(6)));
});

it('lets no single security test make its plain neighbour doubtful', async () => {
  const rows = await classify({
    'greeting.test.js': `describe('greeting', () => {
      it('says good morning before noon', () => { expect(greeting('clerk', 9)).toBe('<h1>Good morning, clerk</h1>'); });
      it('escapes a name to prevent XSS', () => { expect(greeting('<script>alert(1)</script>', 9)).not.toContain('<script>'); });
    });`,
  });
  expect(rows.map((row) => row.ai_security_relevant)).toEqual(['false', 'true']);
  expect(rows[1].ai_reason.match(/hostile input/g)).toHaveLength(1);
});

it('is smaller than 10 MB', () => {
  const folder = join(ROOT, 'dist/model');
  const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  expect(bytes).toBeLessThan(1e7);
});
