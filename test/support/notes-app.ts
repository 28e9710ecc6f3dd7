/** The application of the guide: Express and Jest, with one guard that no test defends, at line 12. */
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, Project, ROOT } from './project.ts';

const APP = `const express = require('express');

const notes = [{ owner: 'alice', text: 'hello' }];
function requireUser(req, res, next) {
  req.user = req.get('x-user');
  if (!req.user) return res.sendStatus(401);
  next();
}
const app = express();
app.get('/notes/:id', requireUser, (req, res) => {
  const note = notes[req.params.id];
  if (note.owner !== req.user) return res.sendStatus(403);
  res.json(note);
});
app.get('/me', requireUser, (req, res) => res.json({ name: req.user }));
app.get('/stats', (req, res) => {
  if (req.get('x-role') !== 'admin') return res.sendStatus(403);
  res.json(notes.length);
});
module.exports = app;
`;

const TESTS = `const app = require('../src/app');

let server;
beforeAll((done) => void (server = app.listen(0, '127.0.0.1', done)));
afterAll((done) => void server.close(done));
const get = (path, headers) => fetch('http://127.0.0.1:' + server.address().port + path, { headers });

it('shows a note', async () => {
  expect((await get('/notes/0', { 'x-user': 'alice' })).status).toBe(200);
});
it.each(['/notes/0', '/me'])('denies an anonymous user %s', async (path) => {
  expect((await get(path)).status).toBe(401);
});
it('denies the statistics to a user who is no admin', async () => {
  expect((await get('/stats', { 'x-role': 'user' })).status).toBe(403);
});
`;

export async function notesApp() {
  const project = new Project({
    'package.json': '{ "name": "notes", "scripts": { "test": "jest" } }',
    '.gitignore': 'node_modules\nreports/\n',
    'src/app.js': APP,
    'test/notes.test.js': TESTS,
    'methodatlas-decisions.yaml':
      'overrides:\n  - { file: test/notes.test.js, method: shows a note, securityRelevant: true }\n',
  }).link('jest', 'express');
  mkdirSync(project.path('node_modules/.bin'));
  symlinkSync(CLI, project.path('node_modules/.bin/methodatlas'));
  symlinkSync(join(ROOT, 'node_modules/jest/bin/jest.js'), project.path('node_modules/.bin/jest'));
  await project.commit();
  return project;
}
