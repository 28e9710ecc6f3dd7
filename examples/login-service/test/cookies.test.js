const { sessionCookie } = require('../src/cookies');

// It fails on purpose: the flag is missing.
it('keeps the session cookie from scripts with HttpOnly @security @asvs-3.3.4', () => {
  expect(sessionCookie('abc')).toContain('HttpOnly');
});
