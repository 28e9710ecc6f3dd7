const { hashPassword, verifyPassword } = require('../src/passwords');

describe('password hashing @security', () => {
  it('salts each hash', () => {
    expect(hashPassword('secret')).not.toBe(hashPassword('secret'));
  });

  it('verifies only the password that was hashed', () => {
    const stored = hashPassword('secret');
    expect(verifyPassword('secret', stored)).toBe(true);
    expect(verifyPassword('Secret', stored)).toBe(false);
  });
});
