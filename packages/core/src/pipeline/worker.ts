/** The stages that work on one file at a time. Every thread runs this. */
import { analyseFile } from '../inventory/analyse-file.ts';
import type { Batch } from '../inventory/pool.ts';
import type { FileFacts } from '../model/facts.ts';

/** Answers in JSON, which crosses threads faster than objects do and is what the cache stores. */
export default async function analyseBatch({ jobs, settings }: Batch): Promise<string[]> {
  if (settings.findsGuards) {
    const { readOutline } = await import('../guards/file/read.ts');
    const outlines: string[] = [];
    for (const { file, language, bytes } of jobs)
      outlines.push(JSON.stringify(await readOutline(file, language, bytes)));
    return outlines;
  }
  const judge = settings.judgesTrees ? (await import('../classify/builtin/classify.ts')).classifyOffline : undefined;
  const facts: FileFacts[] = [];
  for (const job of jobs) facts.push(await analyseFile(job, settings, judge));
  return facts.map((each) => JSON.stringify(each));
}
