import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

/** Tests skip without their toolchain, except in CI, where that is a fault. */
function needed(what: string, path: string | undefined) {
  if (!path && process.env.METHODATLAS_REQUIRE_TOOLCHAINS) throw new Error(`${what} is missing.`);
  return path;
}

export function program(name: string) {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  return needed(name, candidates.find(existsSync));
}

/** Other people's files, which the project does not hold: SARIF's schema and real frameworks' results. */
export function samplesFolder() {
  return needed('METHODATLAS_SAMPLES', process.env.METHODATLAS_SAMPLES);
}

/** The path of a Node.js 26, which Vitest 5 is tested on. */
export function newestNode() {
  return needed('METHODATLAS_NODE_26', process.env.METHODATLAS_NODE_26);
}

/** `gradle --stop` ends every daemon that it knows of, so each test file keeps a register of its own. */
export function ownGradleDaemons() {
  process.env.GRADLE_OPTS = `${process.env.GRADLE_OPTS ?? ''} -Dorg.gradle.daemon.registry.base=${join(tmpdir(), `methodatlas-daemons-${process.pid}`)}`;
}
