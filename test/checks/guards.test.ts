import { expect, it } from 'vitest';
import { isWorthTrying, termsIn } from '../../packages/core/src/mutation/direction.ts';
import { findGuards } from '../../packages/core/src/mutation/guards.ts';

/** Each guard's condition, and the value at which it lets through. */
async function guardsIn(body: string, file = 'a.js') {
  const text = file.endsWith('.js') ? `const use = (options) => async (c, next) => { ${body} };` : body;
  const { sites } = await findGuards(file, text, false);
  return sites.map(({ condition }) => `${text.slice(condition!.test.start, condition!.test.end)} ${condition!.lets}`);
}

it.each([
  ["if (user.role !== 'admin') throw new Forbidden();", ["user.role !== 'admin' false"]],
  ['if (user) { if (same(a, b)) { await next(); return; } } throw new Failure(401);', ['same(a, b) true']],
  ['if (nameEqual && keyEqual) return next(); throw new Failure(401);', ['nameEqual && keyEqual true']],
  ['if (onError) return onError(c); throw new Failure(403);', []],
  ["if (!options.text) options.text = 'Unauthorized';", []],
  ['if (!user) c.status = 401;', ['!user false']],
  ["if (c.get('proxy') === true) throw new Invalid('This setting bypasses rate limiting.');", []],
  ['if (!(token instanceof Jwt)) throw new Unreadable();', []],
  ['ensureSecurityManager();', []],
  ["if (roles == null) throw new IllegalArgumentException('Null is not allowed');", []],
  ['if (!(key instanceof Secret) && !(key instanceof Buffer)) throw new BadPassword();', []],
  ['if (!isSessionCreationEnabled()) throw new DisabledSessionException();', []],
  ['if (securityManager == null) throw new Unavailable();', []],
  ["if (name == null) throw new AccountException('The name cannot be null');", []],
  ["if (account == null) throw new UnknownAccountException('No such account');", ['account == null false']],
  ['if (c.session) return c; try { c.load(); } catch (invalidSessionException) {} return c;', []],
  ['if (cached(c)) return next(); return render(c);', []],
  ['const no = () => new Failure(403); if (listed(c)) throw no(); log(c);', ['listed(c) false']],
  ['const no = () => new Failure(404); if (listed(c)) throw no(); log(c);', []],
  ["if (!valid(token)) await throwError(400, options.message || 'Bad Request');", ['!valid(token) false']],
  ['exports.isAccessDenied = (u) => { if (u.isAdmin) return false; return true; };', ['u.isAdmin true']],
  ['function isRateLimited(hits) { if (hits > 5) return true; return false; }', ['hits > 5 false']],
  ['function isNotBlocked(u) { if (u.isBanned) return false; return true; }', ['u.isBanned false']],
  ['function verify(token) { if (token.exp < now) return null; return token; }', ['token.exp < now false']],
  ['if (token.revoked) return { ok: false };', ['token.revoked false']],
  ["if (!options.secret) throw new Error('The options need a secret');", []],
])('finds the guards of %s', async (body, guards) => {
  expect(await guardsIn(body)).toEqual(guards);
});

it('takes a filter that goes on above a refusal for a guard', async () => {
  const body = 'if (matches(q)) { chain.doFilter(q, r); return; } if (late) log(); r.sendError(403);';
  expect(await guardsIn(`class A { void f() { ${body} } }`, 'A.java')).toEqual(['matches(q) true']);
});

it.each([
  ['!mfaPassed || !(a && b.is(c))', ['!mfaPassed', 'mfaPassed']],
  ['apiKey == null || !role.is(c)', ['apiKey == null']],
  ['token == null || !token.is(c)', []],
])('tries the plain operands of %s that refuse by themselves', async (condition, expected) => {
  const text = `class A { int f() { if (${condition}) return 401; return 200; } }`;
  const [site] = (await findGuards('A.java', text, false)).sites;
  const [whole, ...parts] = termsIn(site)
    .filter((term) => isWorthTrying(term, site))
    .map(({ expression }) => text.slice(expression.start, expression.end));
  expect([whole, parts.filter((part) => !part.includes('('))]).toEqual([condition, expected]);
});
