/** `methodatlas guards`: lists the guards, and runs nothing. */
import type { Project } from '../config/project.ts';
import { type GuardRow, guardRows, withoutGuardText } from '../evidence/survey.ts';
import { listAround } from '../inventory/files.ts';
import { selectFromPaths } from '../inventory/selection.ts';
import { type Survey, UNFOLLOWED_CAUSES } from '../model/survey.ts';
import { withGuardDecisions } from '../overrides/guards.ts';
import { readDecisions } from '../pipeline/decisions.ts';
import { surveyProject } from '../pipeline/survey.ts';
import { csvText } from '../report/csv.ts';
import { guardsTable, surveyHeadline, unfollowedForms } from '../report/guards.ts';
import { unique } from '../support/collections.ts';
import { today } from '../support/environment.ts';
import { isWithin } from '../support/paths.ts';
import { type Log, print } from '../support/terminal.ts';
import { oneLine } from '../support/text.ts';

const MOST_PLACES = 5;

/** A guard or a route elsewhere counts for those within the paths, and is not listed. */
function within({ guards, entryPoints, unfollowed }: Survey, paths: readonly string[]): Survey {
  const isInside = ({ file }: { file: string }): boolean => paths.some((path) => isWithin(path, file));
  return {
    guards: guards.filter(isInside),
    entryPoints: entryPoints.filter(isInside),
    unfollowed: unfollowed.filter(isInside),
  };
}

export async function listGuards(project: Project, log: Log): Promise<void> {
  const { root, options } = project;
  const { overrides } = await readDecisions({ ...project, options: { ...options, baseline: undefined } }, true, log);
  const { paths, around } = selectFromPaths(root, project.paths, options);
  const inPaths = listAround(root, paths);
  const found = {
    ...(await surveyProject(project, { sources: unique([...around(), ...inPaths]) }, log)),
    overrides: [],
  };
  const decided = overrides ? withGuardDecisions(found, overrides, today()) : found;
  const { survey } = options.noSource ? withoutGuardText(decided) : decided;
  const shown = within(survey, paths);
  const ids = new Set(shown.guards.map(({ id }) => id));
  const rows = guardRows({ survey }).filter(({ id }) => ids.has(id));
  for (const [cause, places] of unfollowedForms({ survey: shown }))
    log.warn(
      oneLine(
        `Not followed, as ${cause}: ${places.slice(0, MOST_PLACES).join(', ')}${places.length > MOST_PLACES ? ` and ${places.length - MOST_PLACES} more` : ''}.`,
      ),
    );
  if (rows.length === 0)
    log.warn(`No guard was found in ${paths.join() === '.' ? 'the project' : oneLine(paths.join(', '))}.`);
  print(options.outputMode === 'json' ? asJson(rows, shown, survey) : csvText(guardsTable(rows)));
  const headline = surveyHeadline({ survey: shown });
  if (headline && rows.length > 0)
    log.info(`${headline}. To see which guards your tests defend, run "methodatlas prove".`);
}

function asJson(rows: readonly GuardRow[], shown: Survey, survey: Survey): string {
  const guards = rows.map(({ file, line, kind, state, text, entryPoints, defendedBy, id, cause, within: home }) => ({
    file,
    line,
    kind,
    state,
    guard: text,
    entry_points: entryPoints,
    defended_by: defendedBy,
    guard_id: id,
    cause,
    within: home,
  }));
  const known = new Set(survey.guards.map(({ id }) => id));
  const entryPoints = shown.entryPoints.map((entry) => ({
    ...entry,
    guards: entry.guards.filter((id) => known.has(id)),
  }));
  const unfollowed = shown.unfollowed.map((each) => ({ ...each, cause: UNFOLLOWED_CAUSES[each.cause] }));
  return `${JSON.stringify({ guards, entry_points: entryPoints, unfollowed }, null, 2)}\n`;
}
