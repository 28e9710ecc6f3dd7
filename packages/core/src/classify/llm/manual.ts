/** A model's verdicts without a connection to it: prompts go out as files, and answers come back as files. */
import { existsSync, renameSync } from 'node:fs';
import { join, posix } from 'node:path';
import { supportOf } from '../../languages/index.ts';
import type { Classification } from '../../model/classification.ts';
import type { DiscoveredTest } from '../../model/facts.ts';
import { describeError, UsageError } from '../../support/errors.ts';
import { writeWhole } from '../../support/files.ts';
import { stemOf } from '../../support/paths.ts';
import { lastPart, oneLine, plural, readUserFile, sha256 } from '../../support/text.ts';
import type { Classified, ManualFolders } from '../classifier.ts';
import { AnswerCache } from './answer-cache.ts';
import { readAnswer } from './answer.ts';
import { classesOf, inBatches, type TestClass } from './classes.ts';
import type { LlmRequest } from './classify.ts';
import { instructions, question } from './prompt.ts';
import { MANUAL, nameOfAnswerer, StoredAnswers } from './stored-answers.ts';

type Request = Omit<LlmRequest, 'signal'>;

interface Sheet extends TestClass {
  workFile: string;
  responseFile: string;
  /** Of all that the answer depends on. */
  fingerprint: string;
}

const FINGERPRINT = /^Fingerprint: (\w+)/m;
/** In a work file that took the place of a prompt whose reply had not come. */
const REPLACES = 'It replaces an earlier prompt, so the reply must repeat the promptId.';
const ID_LENGTH = 12;
const LONGEST_STEM = 180;

function stemFor({ fqcn, questions }: TestClass): string {
  const { file = '', sourceRoot = '.', language = '' } = questions[0]?.discovered.test ?? {};
  const path = (posix.relative(sourceRoot, file) || posix.basename(file)).replace(
    supportOf({ language })?.testSuffix ?? /(?:\.(?:test|spec))?\.\w+$/,
    '',
  );
  const dotted = path.replaceAll('/', '.');
  const isNamedForFile =
    dotted.endsWith(lastPart(fqcn)) ||
    lastPart(fqcn) === stemOf(file) ||
    questions[0]?.discovered.container.start === 0;
  return (isNamedForFile ? dotted : `${dotted}.${lastPart(fqcn)}`).replace(/[^\p{L}\d._-]/gu, '_').slice(-LONGEST_STEM);
}

function sheetsOf({ root, tests }: Request, { work, responses }: ManualFolders, stored: StoredAnswers): Sheet[] {
  const uses = new Map<string, number>();
  return classesOf(root, tests)
    .flatMap((testClass) => inBatches(testClass, testClass.questions))
    .map((batch) => {
      const name = stemFor(batch);
      // Some file systems ignore case.
      const count = (uses.get(name.toLowerCase()) ?? 0) + 1;
      uses.set(name.toLowerCase(), count);
      const stem = count > 1 ? `${name}~${count}` : name;
      const fingerprint = sha256(batch.questions.map((each) => stored.keysOf(MANUAL, each)[0]).join());
      return {
        ...batch,
        fingerprint,
        workFile: join(work, `${stem}.txt`),
        responseFile: join(responses, `${stem}.response.txt`),
      };
    });
}

const contentOf = (path: string): string => (existsSync(path) ? readUserFile(path, 'file').trim() : '');
const isOutdated = ({ workFile, fingerprint }: Sheet): boolean =>
  FINGERPRINT.exec(contentOf(workFile))?.[1] !== fingerprint;

/** Returns the paths of the work files. */
export function prepare(request: Request, folders: ManualFolders): string[] {
  const { taxonomy, ai, log } = request;
  const sheets = sheetsOf(request, folders, new StoredAnswers(new AnswerCache(undefined, log), taxonomy));
  return sheets.flatMap((sheet) => {
    const { fqcn, language, source, questions, workFile, responseFile } = sheet;
    if (source === undefined || source.length > (ai.maxClassChars ?? Infinity)) {
      log.warn(
        oneLine(
          `${fqcn} is left out: ${source ? 'it is longer than -ai-max-class-chars' : 'its file changed during the scan'}.`,
        ),
      );
      return [];
    }
    const earlier = contentOf(workFile);
    const hasRival = earlier.includes(REPLACES) || (earlier !== '' && isOutdated(sheet) && !contentOf(responseFile));
    if (contentOf(responseFile) && isOutdated(sheet)) {
      renameSync(responseFile, `${responseFile}.old`);
      log.warn(oneLine(`${responseFile} answers other source. It is kept as .old; ask again.`));
    }
    if (!existsSync(responseFile)) writeWhole(responseFile, []);
    const lines = [
      `Give a model all that stands between the two marker lines. Save its whole reply as ${posix.basename(responseFile)},`,
      'then run "methodatlas -manual-consume" with the same folders and paths. Keep this file until then.',
      ...(hasRival ? [REPLACES] : []),
      `Fingerprint: ${sheet.fingerprint}\n`,
      '--- BEGIN AI PROMPT ---',
      `${instructions(language, taxonomy)}\n`,
      question(fqcn, source, questions),
      `Beside "tests", put this in your JSON object: "promptId": "${sheet.fingerprint.slice(0, ID_LENGTH)}"`,
      '--- END AI PROMPT ---\n',
    ];
    writeWhole(workFile, [lines.join('\n')]);
    return workFile;
  });
}

/** `store` is the answer cache that gets the verdicts. */
export function consume(request: Request, folders: ManualFolders, store: string): Classified {
  const { root, tests, taxonomy, log } = request;
  for (const folder of [folders.work, folders.responses])
    if (!existsSync(folder)) throw new UsageError(`The folder ${folder} does not exist. Run -manual-prepare first.`);
  const cache = new AnswerCache(undefined, log);
  if (existsSync(store)) cache.load(store);
  const stored = new StoredAnswers(cache, taxonomy);
  const verdicts = new Map<DiscoveredTest, Classification>();

  const answersTo = (sheet: Sheet): Classification[] => {
    const { workFile, responseFile, questions } = sheet;
    const reply = contentOf(responseFile);
    if (!reply) throw new Error(existsSync(workFile) ? 'it has no answer yet' : 'no prompt was prepared for it');
    if (!existsSync(workFile)) throw new Error('its work file is missing, so the source that it answers is unknown');
    if (isOutdated(sheet))
      throw new Error('the source or the taxonomy has changed since its prompt. Run -manual-prepare again');
    const id = /"promptId"\s*:\s*"(\w+)"/.exec(reply)?.[1];
    const isRivals =
      id === undefined
        ? contentOf(workFile).includes(REPLACES) || reply === contentOf(`${responseFile}.old`)
        : id !== sheet.fingerprint.slice(0, ID_LENGTH);
    if (isRivals)
      throw new Error(
        `it ${id ? 'answers' : 'lacks the promptId, and may answer'} an earlier prompt. Give the model the one in ${workFile}`,
      );
    return readAnswer(
      reply,
      questions.map(({ label }) => label),
      taxonomy,
      nameOfAnswerer(MANUAL),
    );
  };
  for (const sheet of sheetsOf(request, folders, stored)) {
    let answers: Classification[] = [];
    let cause: string = '';
    try {
      answers = answersTo(sheet);
    } catch (error) {
      cause = describeError(error);
    }
    sheet.questions.forEach((each, at) => {
      const answer = answers[at];
      if (answer && answer.kind !== 'unclassified') stored.set(MANUAL, each, answer);
      verdicts.set(
        each.discovered,
        answer ?? stored.get([MANUAL], each) ?? { kind: 'unclassified', reason: `${cause}.` },
      );
    });
    const open = sheet.questions.filter(({ discovered }) => verdicts.get(discovered)?.kind === 'unclassified').length;
    if (cause && (open > 0 || contentOf(sheet.responseFile))) log.warn(oneLine(`${sheet.responseFile}: ${cause}.`));
  }

  const classifications = tests.map((test): Classification => verdicts.get(test) ?? { kind: 'unclassified' });
  const answered = classifications.filter(({ kind }) => kind !== 'unclassified').length;
  if (answered > 0) stored.export(store, root, tests, true);
  log.info(
    oneLine(
      `${answered} of ${plural(tests.length, 'test')} have an answer.${answered > 0 ? ` They are stored in ${store}, for reports to use.` : ''}`,
    ),
  );
  return { classifications };
}

/** Each test's verdict in a file that `consume` wrote. */
export function storedVerdicts({ root, tests, taxonomy, log }: Request, store: string): (Classification | undefined)[] {
  const cache = new AnswerCache(undefined, log);
  cache.load(store);
  const stored = new StoredAnswers(cache, taxonomy);
  const questions = classesOf(root, tests).flatMap((testClass) => testClass.questions);
  const verdicts = new Map(questions.map((each) => [each.discovered, stored.get([MANUAL], each)]));
  return tests.map((test) => verdicts.get(test));
}
