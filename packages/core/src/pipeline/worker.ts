/** The stages that work on one file at a time. Every thread runs this. */
import type { Job } from '../inventory/analyse-file.ts';
import { linkHashOf } from '../inventory/link-hash.ts';
import type { AnalysisSettings } from '../inventory/parse-file.ts';
import type { Answer, Batch } from '../inventory/pool.ts';
import { readingProblem, readSource } from '../inventory/source-file.ts';
import { sha256 } from '../support/text.ts';

type Pass = (job: Job, bytes: Uint8Array) => Promise<unknown>;

async function passFor(settings: AnalysisSettings): Promise<Pass> {
  if (settings.findsGuards) {
    const { readOutline } = await import('../guards/file/read.ts');
    return ({ file, language }, bytes) => readOutline(file, language, bytes);
  }
  const [{ analyseFile }, classifier] = await Promise.all([
    import('../inventory/analyse-file.ts'),
    settings.judgesTrees ? import('../classify/builtin/classify.ts') : undefined,
  ]);
  return async (job, bytes) => {
    const facts = await analyseFile(job, bytes, settings, classifier?.classifyOffline);
    return { ...facts, linkHash: linkHashOf(facts) };
  };
}

async function analyse({ root, settings, jobs, claim }: Batch): Promise<Answer[]> {
  if (Atomics.add(claim, 0, 1) > 0) return [];
  const pass = await passFor(settings);
  const answers: Answer[] = [];
  for (const job of jobs) {
    let bytes: Buffer;
    try {
      bytes = readSource(`${root}/${job.file}`);
    } catch (error) {
      answers.push(readingProblem(job.file, error));
      continue;
    }
    answers.push({ hash: sha256(bytes), json: JSON.stringify(await pass(job, bytes)) });
  }
  return answers;
}

let earlier: Promise<unknown> = Promise.resolve();

/** One batch at a time, so that a thread claims none before it is free. */
export default function analyseBatch(batch: Batch): Promise<Answer[]> {
  const answers = earlier.then(() => analyse(batch));
  earlier = answers.catch(() => undefined);
  return answers;
}
