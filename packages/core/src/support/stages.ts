/** Where a run's time goes. Each moment belongs to the stage that was entered last. */
const spent = new Map<string, number>();
let current = 'start';
let since = 0;

export function enterStage(name: string): void {
  const now = performance.now();
  spent.set(current, (spent.get(current) ?? 0) + now - since);
  current = name;
  since = now;
}

/** A line for each stage since the last call. */
export function describeStages(): string {
  enterStage('start');
  const total = [...spent.values()].reduce((sum, time) => sum + time, 0);
  const rows = [...spent, ['total', total] as const].map(
    ([name, time]) =>
      `  ${name.padEnd(24)}${time.toFixed(0).padStart(7)} ms${((100 * time) / total).toFixed(0).padStart(5)}%`,
  );
  spent.clear();
  const peak = Math.round(process.resourceUsage().maxRSS / 1024);
  return ['MethodAtlas spent its time on:', ...rows, `  Its process took at most ${peak} MB.`].join('\n');
}
