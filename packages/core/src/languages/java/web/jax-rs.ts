import type { Outline } from '../../../model/outline.ts';
import type { Blanket, Framework, Use, Web } from '../../../model/wiring.ts';
import { joinedPath, textsIn } from '../../../support/values.ts';
import { wordsIn } from '../../../support/words.ts';
import { EXEMPTS } from '../../../vocabulary/guards.ts';

export const jaxRs: Framework = {
  module: /^(?:javax|jakarta)\.ws\.rs\b/,
  guards: /^(?:RolesAllowed|DenyAll|Authenticated|PermissionsAllowed|Auth)$/,
  exemptions: [[/^PermitAll\b/, /^@(?:RolesAllowed|DenyAll|Authenticated)/]],
  controllers: {
    client: /^RegisterRestClient$/,
    path: /^Path$/,
    verb: /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/,
    needsVerb: true,
    methodWins: /^RolesAllowed$/,
    pathsOf: (prefix, own, { file }, web) => [
      joinedPath(
        `${
          web.ofApplication(
            web.settings.filter(({ name }) => name === 'ApplicationPath'),
            file,
          )[0]?.value ?? ''
        }/${prefix}`,
        own,
      ),
    ],
  },
  // Jersey heeds these only with a feature of its own.
  isInForce({ text }, { files }) {
    const imports = /^@(?:RolesAllowed|DenyAll)\b/.test(text) ? importsOf(files) : '';
    return !imports.includes('org.glassfish.jersey') || imports.includes('RolesAllowedDynamicFeature');
  },
  onFile(file, web) {
    for (const type of file.types) {
      const { name, line, at, markings, bases } = type;
      for (const marking of markings.filter((each) => each.name === 'ApplicationPath'))
        web.settings.push({
          file,
          line,
          at,
          name: marking.name,
          value: textsIn(marking.args.map((term) => web.evaluate(term, file)))[0] ?? '',
        });
      const isFilter = web
        .lineage({ file, type })
        .some((each) => each.type.bases.some((base) => base.name.endsWith('ContainerRequestFilter')));
      // A filter that is bound to an annotation guards only where that stands.
      const isBound = markings.some((marking) =>
        web
          .typesNamed(marking.name, file)
          .some((each) => each.type.markings.some((meta) => meta.name === 'NameBinding')),
      );
      if (!isFilter || isBound || bases.length === 0 || !markings.some((each) => each.name === 'Provider')) continue;
      const uses = web.useOf(
        { value: { kind: 'type', file, type }, term: { is: 'name', name, line, at }, file },
        'middleware',
        name,
      );
      web.blankets.push(...uses.map((use) => ({ ...use, use })));
    }
  },
  onCall({ steps }, web, within) {
    const step = steps.at(-1);
    const [mapping] =
      step &&
      /^(?:addServlet|setUrlPattern|addMapping)$/.test(step.name) &&
      step.file.imports.some(({ name }) => name === 'ServletContainer')
        ? textsIn(step.args ?? []).filter((text) => /^\/.+\/\*$/.test(text))
        : [];
    if (step && mapping) {
      // Of several servlets, it is not known which serves which resource. The first is taken.
      if (web.settings.some(({ name }) => name === 'ApplicationPath')) web.note(step, 'router');
      web.settings.push({
        file: step.file,
        line: step.line,
        at: step.at,
        name: 'ApplicationPath',
        value: mapping.slice(0, -2),
      });
    }
    const filters =
      step?.name === 'register'
        ? (step.args ?? []).filter(
            ({ value }) =>
              value.kind === 'type' && value.type.bases.some((base) => base.name.endsWith('ContainerRequestFilter')),
          )
        : [];
    web.blankets.push(
      ...filters
        .flatMap((each) => web.useOf(each, 'middleware', within))
        .map((use) => ({ ...use, use, unless: passedOverBy(use, web) })),
    );
    return undefined;
  },
};

const importsOf = (files: readonly Outline[]): string =>
  files
    .flatMap(({ imports }) => imports.flatMap(({ from, name }) => (from.includes('jersey') ? `${from}.${name}` : [])))
    .join();

/** A dynamic feature adds its filters by the annotations that it reads: where one is, or where an exemption is not. */
function passedOverBy({ file, at }: Use, web: Web): Blanket['unless'] {
  const feature = file.types.find(
    (type) => type.at <= at && at < type.end && type.bases.some(({ name }) => name.endsWith('DynamicFeature')),
  );
  const read =
    feature?.mentions?.filter((name) =>
      web.typesNamed(name, file).some(({ type }) => type.markings.some((each) => each.name === 'Retention')),
    ) ?? [];
  const exempting = read.filter((name) => EXEMPTS.test(wordsIn(name)));
  return ({ handlers }) => {
    const present = handlers.flatMap(({ routine }) => routine.markings ?? []).map(({ name }) => name);
    return exempting.length > 0
      ? exempting.some((name) => present.includes(name))
      : read.length > 0 && !read.some((name) => present.includes(name));
  };
}
