import { coldAndWarm, inShell, inTurns, run, seconds } from './measure.ts';

/** A prepared suite, run by one command without MethodAtlas and by another with it. */
export async function benchSuite(folder: string, without: string, including: string, rounds: number): Promise<void> {
  const steps = [() => run(inShell(without), folder), ...coldAndWarm(inShell(including), folder)];
  const [plain = NaN, cold = NaN, warm = NaN] = await inTurns(steps, rounds);
  const added = (time: number): string =>
    `${Math.round((time - plain) * 1000)} ms (${((time / plain - 1) * 100).toFixed(1)}%)`;
  console.log(`${folder}: ${seconds(plain)} without; added cold ${added(cold)}, warm ${added(warm)}`);
}
