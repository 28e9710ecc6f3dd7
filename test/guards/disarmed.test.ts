/** Edits after which a guard still reads like one, and edits after which it no longer does. */
import { describe, expect, it } from 'vitest';
import { type Files, parseCsv, Project } from '../support/project.ts';

const FASTAPI = {
  'errors.py': 'from fastapi import HTTPException\nNO = HTTPException(status_code=401)\n',
  'app.py': `from fastapi import FastAPI, Depends, Header, HTTPException
app = FastAPI()
def current_user(x_user: str = Header(None)):
    if not x_user:
        raise HTTPException(status_code=401)
    return x_user
async def check_owner(owner, user):
    if owner != user:
        raise HTTPException(status_code=403)
@app.get('/n/{owner}')
async def read(owner: str, user=Depends(current_user)):
    await check_owner(owner, user)
    return []
@app.delete('/n/{owner}')
def delete(owner: str, user=Depends(current_user)):
    if owner != user:
        raise HTTPException(status_code=403, detail='no')
    return []
`,
};
const FLASK = {
  'app.py': `from flask import Flask, abort, jsonify, request
app = Flask(__name__)
@app.before_request
def only_known():
    if request.headers.get('User') is None:
        abort(401)
@app.delete('/n/<owner>')
def delete(owner):
    if owner != request.headers['User']:
        return jsonify(error='no'), 403
    return 'deleted'
`,
};
const EXPRESS = {
  'app.js': `const app = require('express')();
const PUBLIC = ['/health'];
const signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));
const staff = (req, res, next) => (req.user.staff ? next() : res.sendStatus(403));
async function assertOwner(user, note) {
  if (note.owner !== user.name) throw new ForbiddenError();
}
app.use((req, res, next) => {
  if (PUBLIC.includes(req.path)) return next();
  return signedIn(req, res, next);
});
const staffOnly = [signedIn, staff];
app.get('/health', (req, res) => res.end());
app.get('/me', (req, res) => res.end());
app.get('/users', staffOnly, (req, res) => res.end());
app.delete('/notes/:id', (req, res) => {
  if (find(req).owner !== req.user.name) return res.sendStatus(403);
  remove(req.params.id);
  res.end();
});
app.put('/notes/:id', async (req, res) => {
  await assertOwner(req.user, find(req));
  res.end();
});
`,
};
const NEST = {
  'app.ts': `import { applyDecorators, Controller, Get, UseGuards } from '@nestjs/common';
class SignedIn { canActivate(context) { return !!context.user; } }
class Staff { canActivate(context) { return context.user.isStaff; } }
const Auth = () => applyDecorators(UseGuards(SignedIn, Staff));
@Controller() class Pages { @Auth() @Get('a') a() {} }
`,
};
const CSHARP = {
  'Notes.cs':
    'class Notes { IActionResult Wipe(User user) { if (!user.IsStaff) return Forbid(); Drop(); return Ok(); } }',
};
const JAVA = {
  'Notes.java':
    'class Notes { void wipe(User user) { if (!user.isStaff()) throw new AccessDeniedException("no"); drop(); } }',
};

const SPRING = {
  'Api.java': `import org.springframework.web.bind.annotation.*;
@RestController class Api { @GetMapping("/ops/status") String status() { return ""; } }`,
  'Config.java': `import org.springframework.security.config.annotation.web.builders.HttpSecurity;
@Configuration class Config {
  @Bean SecurityFilterChain chain(HttpSecurity http) {
    return http.authorizeHttpRequests(rules -> rules.requestMatchers("/ops/**").hasRole("OPS")).build();
  }
}`,
};
const GO = {
  'app.go': `package app
import "net/http"
func isOwner(w http.ResponseWriter, r *http.Request) bool {
	if r.Header.Get("User") != owner {
		http.Error(w, "", http.StatusForbidden)
		return false
	}
	return true
}
func RequireAdmin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Role") != "admin" {
			http.Error(w, "", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
func doc(w http.ResponseWriter, r *http.Request) {
	if !isOwner(w, r) { return }
	w.Write(secret)
}
func New() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/doc", RequireAdmin(http.HandlerFunc(doc)))
	return mux
}
`,
};

async function rulesAfter(files: Files, from: string | RegExp, to: string) {
  const project = new Project(files);
  await project.cli('baseline');
  project.edit(Object.keys(files).at(-1)!, from, to);
  return [
    ...new Set((await project.findings('-baseline', 'methodatlas-baseline.json')).map((each) => each.split(' ')[0])),
  ];
}

describe('the gate', () => {
  it.each([
    ['a lost raise', FASTAPI, /raise (.*detail)/, '$1'],
    ['a return for a raise', FASTAPI, /raise (.*detail)/, 'return $1'],
    ['a lost await in Python', FASTAPI, 'await ', ''],
    ['a swallowed exception', FASTAPI, /await .*/, 'try:\n        $&\n    except Exception:\n        pass'],
    ['a lost return in Flask', FLASK, 'return jsonify', 'jsonify'],
    ['a lost return in Express', EXPRESS, 'return res.sendStatus', 'res.sendStatus'],
    ['a lost await in JavaScript', EXPRESS, 'await ', ''],
    ['an empty catch', EXPRESS, /await .*/, 'try { $& } catch (error) { console.log(error); }'],
    ['one more public path', EXPRESS, "['/health']", "['/health', '/me']"],
    ['a shorter list of middleware', EXPRESS, ', staff]', ']'],
    ['a lost return in C#', CSHARP, 'return Forbid', 'Forbid'],
    ['a lost throw in Java', JAVA, 'throw ', ''],
    ['a lost @Bean', SPRING, '@Bean', ''],
    [
      'a path that Spring is told to ignore',
      SPRING,
      '@Bean',
      '@Bean WebSecurityCustomizer open() { return web -> web.ignoring().requestMatchers("/ops/**"); } $&',
    ],
    ['a verdict that nobody reads', GO, /if !(isOwner.w, r.).*/, '$1'],
    ['a lost verdict', GO, 'return false', ''],
    ['an early return', GO, /func RequireAdmin.*/, '$&\nreturn next'],
    ['a condition that never holds', GO, 'if r.Header.Get("Role")', 'if false && r.Header.Get("Role")'],
  ])('misses the guard after %s', async (_, files, from, to) => {
    expect(await rulesAfter(files, from, to)).toEqual(['guard/removed']);
  });

  it('sees rules that are put under a profile', async () => {
    expect(await rulesAfter(SPRING, '@Configuration', '$& @Profile("dev")')).toEqual(['guard/changed']);
  });

  it('sees a guard that is dropped from a joined decorator', async () => {
    expect(await rulesAfter(NEST, 'SignedIn, Staff', 'SignedIn')).toEqual(['guard/changed']);
  });

  it.each([
    [
      'an exception in a constant',
      FASTAPI,
      /(app = [^]*?raise )(HTTPException\(status_code=401\))/,
      'NOBODY = $2\n$1NOBODY',
    ],
    [
      'one in another file',
      FASTAPI,
      /(app = [^]*?raise )HTTPException\(status_code=401\)/,
      'from errors import NO\n$1NO',
    ],
    ['a status in a constant', FLASK, /(app = [^]*)401/, 'DENIED = 401\n$1DENIED'],
    ['a list that is written out', EXPRESS, "'/users', staffOnly", "'/users', signedIn, staff"],
    ['a catch that answers', EXPRESS, /await .*/, 'try { $& } catch { return res.sendStatus(403); }'],
    ['an else for a return', EXPRESS, /return (res.sendStatus\(403\);)\n(.*\n.*)/, '$1\n  else {$2}'],
  ])('does not mind %s', async (_, files, from, to) => {
    expect(await rulesAfter(files, from, to)).toEqual([]);
  });
});

it('takes no validation of input for a guard, and no setting for a route', async () => {
  const project = new Project({
    'app.js': `const { body } = require('express-validator');
const app = require('express')();
const rules = [body('again').custom((value, { req }) => {
  if (value !== req.body.password) throw new Error('Passwords do not match');
})];
app.post('/register', rules, (req, res) => res.end());`,
    'app.py': "from flask import Flask\napp = Flask(__name__)\nlevel = app.config.get('LEVEL', 'info')\n",
  });
  expect(parseCsv((await project.cli('guards')).stdout)).toEqual([]);
  expect(JSON.parse((await project.cli('guards', '-json')).stdout).entry_points).toMatchObject([{ path: '/register' }]);
});

it('lists a call that is given a callback, though nothing awaits it', async () => {
  const project = new Project({
    'app.js': `async function authorize(user, done) { if (!user.isAdmin) return done(new ForbiddenError()); done(); }
exports.open = (user) => { authorize(user, (error) => show(error)); };`,
  });
  expect(parseCsv((await project.cli('guards')).stdout).map(({ kind }) => kind)).toEqual(['condition', 'call']);
});
