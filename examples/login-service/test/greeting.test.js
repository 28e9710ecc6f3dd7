const { greeting } = require('../src/greeting');

describe('greeting', () => {
  it('says good morning before noon', () => {
    expect(greeting('clerk', 9)).toBe('<h1>Good morning, clerk</h1>');
  });

  // Mislabelled: tagged, but no security test.
  it('says good afternoon from noon @security', () => {
    expect(greeting('clerk', 12)).toContain('afternoon');
  });

  // Mislabelled the other way: a security test without the tag.
  it('escapes a name to prevent XSS', () => {
    expect(greeting('<script>alert(1)</script>', 9)).not.toContain('<script>');
  });
});
