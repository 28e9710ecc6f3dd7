import { expect, it } from 'vitest';
import { Project } from '../support/project.ts';

it('does not call a test weakened whose new name alone makes it look hollow', async () => {
  const project = new Project({
    'a.test.js': `it('does not grant access when the token is missing', () => {
      auth.run(user); expect(policy.checkPermission).toHaveBeenCalledWith('admin'); });`,
  });
  const rules = async () => (await project.findings('-baseline', 'methodatlas-baseline.json')).join();
  expect((await project.rows())[0].check_strength).toBe('pinned');
  await project.cli('baseline');

  project.edit('a.test.js', /does not .* missing/, 'checks permission to access the audit');
  expect(await rules()).not.toContain('weakened');
  expect(project.csv()[0].check_strength).toBe('hollow');

  project.edit('a.test.js', /checks .* audit/, 'does not grant access when the token is missing');
  project.edit('a.test.js', "CalledWith('admin')", 'Called()');
  expect(await rules()).toContain('security-test/weakened');
});
