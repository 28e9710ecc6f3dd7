import module from 'node:module';
import { UsageError } from './errors.ts';

export function timestamp(): string {
  const epoch = process.env.SOURCE_DATE_EPOCH;
  if (epoch && !/^\d{1,11}$/.test(epoch))
    throw new UsageError(`SOURCE_DATE_EPOCH must be a whole number of seconds, not "${epoch}".`);
  return new Date(epoch ? Number(epoch) * 1000 : Date.now()).toISOString().replace(/\.\d+Z$/, 'Z');
}

/** The CI run that this process is part of, if it is. */
export function ciRun({ env } = process): string[] {
  const addresses = [
    env.GITHUB_RUN_ID &&
      `${env.GITHUB_SERVER_URL ?? 'https://github.com'}/${env.GITHUB_REPOSITORY ?? ''}/actions/runs/${env.GITHUB_RUN_ID}`,
    env.CI_JOB_URL,
    env.CI_PIPELINE_URL,
    env.SYSTEM_COLLECTIONURI &&
      `${env.SYSTEM_COLLECTIONURI}${env.SYSTEM_TEAMPROJECT ?? ''}/_build/results?buildId=${env.BUILD_BUILDID ?? ''}`,
    env.CIRCLE_BUILD_URL,
    env.BUILDKITE_BUILD_URL,
    env.BUILD_URL,
  ];
  return addresses.flatMap((address) => (address ? address.replace(/\/\/[^/]*@/, '//') : [])).slice(0, 1);
}

/** From Node 22 on, what is imported after this is compiled once and not at every start. */
export function keepCompiledCode(): void {
  (module as { enableCompileCache?: () => unknown }).enableCompileCache?.();
}

/** The day by which decisions expire. `SOURCE_DATE_EPOCH` may be a commit's date, and must not keep one alive. */
export function today(): string {
  return [timestamp(), new Date().toISOString()].sort().at(-1)?.slice(0, 10) ?? '';
}

/** Where hooks write what they see. A runner that a test starts is a part of that test, and is not watched. */
export function watchFolder({ env, pid } = process): string | undefined {
  return (env.METHODATLAS_RUNNER ?? String(pid)) === String(pid) ? env.METHODATLAS_WATCH : undefined;
}
