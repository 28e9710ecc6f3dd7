import type { FileFacts } from '../model/facts.ts';
import { analyseFile, type Job } from './analyse-file.ts';
import type { AnalysisSettings } from './parse-file.ts';

export interface Batch {
  jobs: Job[];
  settings: AnalysisSettings;
}

/** Answers in JSON, which crosses threads faster than objects do and is what the cache stores. */
export default async function analyseBatch({ jobs, settings }: Batch): Promise<string[]> {
  const facts: FileFacts[] = [];
  for (const job of jobs) facts.push(await analyseFile(job, settings));
  return facts.map((each) => JSON.stringify(each));
}
