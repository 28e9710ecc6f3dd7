/** Tests whose verdicts leave no doubt, for testing what comes after classification. */
export const LOGIN = `describe('login', () => {
  it('rejects a wrong password', () => {
    expect(login('user', 'wrong').status).toBe(401);
  });

  it('denies access without the admin role', () => {
    authorize(guest);
    expect(permissions.check).toHaveBeenCalled();
  });

  it.skip('rejects an expired token', () => {
    expect(verifyToken(expired).status).toBe(401);
  });
});

it('formats a date', () => {
  expect(format(0)).toBe('1970');
});
`;

export const SOUND = 'login > rejects a wrong password';
export const PLACEBO = 'login > denies access without the admin role';
export const SKIPPED = 'login > rejects an expired token';
export const PLAIN = 'formats a date';

export const javaClass = (name: string, members: string, head = '') =>
  `package app;\nimport org.junit.jupiter.api.*;\n${head}class ${name} {\n${members}\n}\n`;
