import { generatedProject, generatedRoutes } from './generated.ts';
import { emptyCache, folderOf, METHODATLAS, run, seconds } from './measure.ts';

const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

/** Time and peak memory of all report files, cold. */
export async function benchScale(): Promise<void> {
  for (const tests of [10_000, 30_000, 100_000]) {
    emptyCache();
    const timed = await run(
      [...METHODATLAS.toSpliced(1, 0, '--import', PRINT_PEAK), 'report'],
      generatedProject(tests / 25, 25),
    );
    const megabytes = Math.round(Number(/peak (\d+)/.exec(timed.stderr)?.[1]) / 1024);
    console.log(`report of ${tests} tests: ${seconds(timed.seconds)}, peak ${megabytes} MB`);
  }
}

/** Ten times the routes should take about ten times as long. */
export async function benchGuards(): Promise<void> {
  for (const routers of [100, 1000, 10_000]) {
    const folder = folderOf(generatedRoutes(routers));
    emptyCache();
    console.log(
      `guards of ${routers * 10} routes: ${seconds((await run([...METHODATLAS, 'guards'], folder)).seconds)}`,
    );
  }
}
