/** What people have decided before this run: their overrides, their controls, and the baseline. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { manualAnswersOf } from '../classify/choose.ts';
import type { Project } from '../config/project.ts';
import { baselineOf } from '../gate/remember.ts';
import type { Input } from '../model/atlas.ts';
import type { Baseline } from '../model/baseline.ts';
import type { ControlPlan } from '../model/control.ts';
import type { SuggestedTags } from '../model/reference.ts';
import type { Overrides } from '../overrides/apply.ts';
import { projectPath, shownPath } from '../support/paths.ts';
import type { Log } from '../support/terminal.ts';
import { hashText, NOT_UTF8 } from '../support/text.ts';

export interface Decisions {
  overrides?: Overrides;
  controlPlan?: ControlPlan;
  baseline?: Baseline;
  suggestedTags?: SuggestedTags[];
  /** Their files, and the configuration. */
  inputs: Input[];
}

export function overrideFileOf({ root, options }: Project, findsOverrides: boolean): string | undefined {
  const usual = findsOverrides
    ? ['yaml', 'yml'].map((extension) => join(root, `.methodatlas-overrides.${extension}`))
    : [];
  return options.overrideFile ?? usual.find((file) => existsSync(file));
}

export const SUGGESTED_TAGS_FILE = '.methodatlas-suggested-tags.json';
export const CONTROLS_FILE = 'methodatlas-controls.yaml';

/** The scanner looks for the file only where its output depends on it. */
export function controlsFileOf({ root, options }: Project, isReport: boolean): string | undefined {
  const usual = [CONTROLS_FILE, CONTROLS_FILE.replace('yaml', 'yml')].map((name) => join(root, name));
  const isNeeded = isReport || !!options.emitControls || !!options.failOn;
  return options.controls ?? usual.find((file) => isNeeded && existsSync(file));
}

/** A small baseline, or a whole report. */
export async function readBaseline(path: string): Promise<Baseline> {
  const [{ openStored }, { baselineIn, isSmallBaseline }, { reportIn }] = await Promise.all([
    import('../stored/file.ts'),
    import('../stored/baseline.ts'),
    import('../stored/report.ts'),
  ]);
  const file = openStored(path, 'baseline');
  return isSmallBaseline(file) ? baselineIn(file) : baselineOf(reportIn(file));
}

export function inputOf(root: string, role: Input['role'], path: string | undefined): Input[] {
  return path ? [{ role, file: projectPath(root, path), sha256: hashText(readFileSync(path)) }] : [];
}

/** Read before any long work, so that a broken file is refused at once. */
export async function readDecisions(project: Project, findsOverrides: boolean, log: Log): Promise<Decisions> {
  const { root, options, configuration } = project;
  const path = overrideFileOf(project, findsOverrides);
  const entries = path && (await import('../overrides/file.ts')).readOverrideFile(path);
  const damaged = entries ? entries.find((entry) => JSON.stringify(entry).includes('\ufffd')) : undefined;
  if (damaged)
    log.warn(`${shownPath(root, path ?? '')}:${damaged.line}: This entry ${NOT_UTF8}. Save the file as UTF-8.`);
  const controlsFile = controlsFileOf(project, findsOverrides);
  const controls = controlsFile
    ? (await import('../controls/file.ts')).readControlsFile(controlsFile, root)
    : undefined;
  const tagsFile = [join(root, SUGGESTED_TAGS_FILE)].find((file) => existsSync(file));
  return {
    suggestedTags: tagsFile ? (await import('../stored/suggested-tags.ts')).readSuggestedTags(tagsFile) : undefined,
    controlPlan: controls?.plan,
    overrides: entries
      ? {
          file: projectPath(root, path),
          entries: entries.filter(({ guardId, control }) => !guardId && !control),
          ofGuards: entries.filter(({ guardId }) => guardId),
          ofControls: entries.filter(({ control }) => control),
          requireApproval: options.requireApproval,
        }
      : undefined,
    baseline: options.baseline ? await readBaseline(options.baseline) : undefined,
    inputs: [
      ...inputOf(root, 'configuration', configuration),
      ...inputOf(root, 'overrides', path),
      ...[controlsFile, ...(controls?.catalogues ?? [])].flatMap((each) => inputOf(root, 'controls', each)),
      ...inputOf(root, 'tags', tagsFile),
      ...inputOf(root, 'answers', findsOverrides ? manualAnswersOf(project) : undefined),
      ...inputOf(root, 'baseline', options.baseline),
    ],
  };
}
