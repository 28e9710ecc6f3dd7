import type { Term } from '../../../model/outline.ts';
import type { Argument, Framework, Web } from '../../../model/wiring.ts';
import {
  COMPUTED,
  flattened,
  forItsMethods,
  isObject,
  joinedPath,
  namesIn,
  optionsIn,
  printed,
  textIn,
  textsIn,
} from '../../../support/values.ts';

/** A route or a controller, as a pattern. */
function patternsOf(args: readonly Argument[] = [], web: Web): string[] {
  return flattened(args).flatMap((each) => {
    const { value } = each;
    const marking = value.kind === 'type' ? value.type.markings.find(({ name }) => name === 'Controller') : undefined;
    const written =
      value.kind === 'type' ? (marking?.args.map((term) => web.evaluate(term, value.file)) ?? []) : [each];
    const paths = optionsIn(written, /^path$/);
    const patterns = textsIn(paths.length > 0 ? paths : written).map((path) =>
      `/**/${path.replace(/\/?\{?\/?\*\w*\}?$|\/?\(\.\*\)$/, '')}/**`.replace('**//', ''),
    );
    return forItsMethods(each, patterns);
  });
}

const objectsIn = (term: Term): Term[] =>
  term.is === 'list' ? [term, ...term.items.flatMap(objectsIn)] : term.is === 'property' ? objectsIn(term.value) : [];

const callsIn = (term: Term): Extract<Term, { is: 'call' }>[] =>
  term.is === 'call'
    ? [term]
    : (term.is === 'list' ? term.items : term.is === 'property' ? [term.value] : []).flatMap(callsIn);

/** `RouterModule` puts the controllers of a module under a path. */
function mountModules(routes: readonly Argument[], base: string, web: Web): void {
  for (const route of flattened(routes)) {
    const own = [{ ...route, name: undefined }];
    const path = joinedPath(base, textsIn(optionsIn(own, /^path$/))[0] ?? '');
    for (const { value } of route.value.kind === 'type' ? own : optionsIn(own, /^module$/)) {
      if (value.kind !== 'type') continue;
      const metadata = value.type.markings
        .flatMap(({ args }) => args)
        .flatMap(objectsIn)
        .flatMap((term) => (term.is === 'list' ? term.items : []));
      const listed = metadata
        .filter((term) => term.is === 'property' && term.name === 'controllers')
        .map((term) => web.evaluate(term, value.file));
      for (const { value: controller } of flattened(listed))
        if (controller.kind === 'type')
          web.settings.push({
            file: route.file,
            line: route.term.line,
            at: route.term.at,
            name: `${controller.file.file} ${controller.type.name}`,
            value: path,
          });
    }
    if (route.value.kind !== 'type' && !isObject(route.value)) web.note({ ...route.term, file: route.file }, 'mount');
    mountModules(optionsIn(own, /^children$/), path, web);
  }
}

export const nest: Framework = {
  module: /^@nestjs\/(?:common|core)$/,
  guards: /^(?:UseGuards|Throttle)$/,
  exemptions: [[/^SkipThrottle\b/, /Throttle/]],
  // It is the purpose of a guard class to refuse, unless all of its code is there and shows that it never does.
  isGuard: (_, args, web) =>
    args.length === 0 || args.some(({ value }) => value.kind !== 'type' || web.canRefuse(value)),
  controllers: {
    marker: /^(?:Controller|Resolver)$/,
    prefix: /^Controller$/,
    path: /^$/,
    verb: /^(Get|Post|Put|Patch|Delete|Head|Options|All)$/,
    resolver: /^(Query|Mutation|Subscription)$/,
    pathsOf(prefix, own, { file, type, routine }, web) {
      const settings = web.ofApplication(web.settings, file);
      const settingsOf = (name: string): string[] =>
        settings.filter((each) => each.name === name).map(({ value }) => value);
      const versioned = [...(routine.markings ?? []), ...type.markings].flatMap(({ name, args }) => {
        const values = name === 'Version' || name === 'Controller' ? args.map((term) => web.evaluate(term, file)) : [];
        return name === 'Version' ? values : optionsIn(values, /^version$/);
      });
      const [usual] = settingsOf('version');
      const versions = usual === undefined ? [''] : versioned.length > 0 ? textsIn(versioned.slice(0, 1)) : [usual];
      const mounted = settings.find(({ name }) => name === `${file.file} ${type.name}`)?.value ?? '';
      const path = joinedPath(`${mounted}/${prefix}`, own);
      const [global = ''] = settingsOf('unprefixed').includes(path) ? [] : settingsOf('prefix');
      return versions.map((version) =>
        joinedPath(`${global}/${version === '' || version === COMPUTED ? '' : `v${version}`}`, path),
      );
    },
  },
  onCall({ steps }, web, within) {
    const step = steps.at(-1);
    if (!step) return undefined;
    const { name, args = [], file, line, at } = step;
    const set = (setting: string, value: string): number => web.settings.push({ file, line, at, name: setting, value });
    if (name === 'setGlobalPrefix') {
      set('prefix', textIn(args[0]?.value));
      for (const path of textsIn(optionsIn(args, /^exclude$/))) set('unprefixed', joinedPath('', path));
    } else if (
      name === 'enableVersioning' &&
      optionsIn(args, /^type$/).every(({ value }) => namesIn(value).includes('URI'))
    )
      set('version', textsIn(optionsIn(args, /^defaultVersion$/))[0] ?? '');
    else if (name === 'useGlobalGuards')
      web.blankets.push(
        ...args.flatMap((each) => web.useOf(each, 'middleware', within)).map((use) => ({ ...use, use })),
      );
    else if (name === 'forRoutes') {
      const argumentsOf = (wanted: string): Argument[] => steps.findLast((each) => each.name === wanted)?.args ?? [];
      const limits = {
        paths: patternsOf(args, web),
        except: patternsOf(argumentsOf('exclude'), web),
      };
      web.blankets.push(
        ...argumentsOf('apply')
          .flatMap((each) => web.useOf(each, 'middleware', within))
          .map((use) => ({ ...use, use, ...limits })),
      );
    }
    return undefined;
  },
  onFile(file, web) {
    const modules = file.types.flatMap(({ name, markings }) =>
      markings.filter((each) => each.name === 'Module').map(({ args }) => ({ name, args })),
    );
    const constants = file.statements.flatMap((term) =>
      term.is === 'binding' && term.value ? { name: term.targets[0]?.name ?? '', args: [term.value] } : [],
    );
    for (const term of modules.flatMap(({ args }) => args).flatMap(callsIn))
      if (printed(term.callee) === 'RouterModule.register')
        mountModules(
          term.args.map((each) => web.evaluate(each, file)),
          '',
          web,
        );
    for (const { name, args } of [...modules, ...constants])
      for (const provider of args.flatMap(objectsIn)) {
        const isGlobal =
          provider.is === 'list' &&
          provider.items.some(
            (item) => item.is === 'property' && item.value.is === 'name' && item.value.name === 'APP_GUARD',
          );
        const classes = isGlobal
          ? optionsIn([web.evaluate(provider, file)], /^use(?:Class|Existing|Value|Factory)$/)
          : [];
        web.blankets.push(
          ...classes.flatMap((each) => web.useOf(each, 'middleware', name)).map((use) => ({ ...use, use })),
        );
      }
  },
};
