/** Our hooks for the JVM, compiled with the user's own JDK. */
import { join } from 'node:path';
import { compiled, runQuietly, type Session, shipped } from '../hook.ts';

export async function hookClasses(session: Session, ...names: string[]): Promise<string | undefined> {
  const sources = names.map((name) => shipped(`hooks/jvm/methodatlas/${name}.java`));
  const { JAVA_HOME: home } = process.env;
  const javac = home ? join(home, 'bin', 'javac') : 'javac';
  const stubs = ['-sourcepath', shipped('hooks/jvm/stubs'), '-implicit:none'];
  return compiled(session, sources, (into) =>
    runQuietly(javac, ['-source', '8', '-target', '8', ...stubs, '-d', into, ...sources]),
  );
}
