/** Views that are classes: a method for each HTTP method, and guards in decorators, mixins and attributes. */
import type { Outline, Term } from '../../../model/outline.ts';
import type { Argument, FunctionRef, Protection, Route, TypeRef, Use, Web } from '../../../model/wiring.ts';
import { lastPart, sha256 } from '../../../support/text.ts';
import { flattened, printed, together } from '../../../support/values.ts';

export type ViewRoute = Pick<Route, 'methods' | 'handlers' | 'uses' | 'exemptions'>;

const VERBS = ['get', 'post', 'put', 'patch', 'delete'];
export const UNSAFE = ['POST', 'PUT', 'PATCH', 'DELETE', 'ANY'];
const MIXIN = /^(?:LoginRequired|PermissionRequired|UserPassesTest|Staff(?:user)?Required|SuperuserRequired)Mixin$/;
/** The methods that the libraries' own views answer. */
const GENERIC: [name: RegExp, methods: string[]][] = [
  [
    /^(?:List|Retrieve)\w*APIView$|^(?:Template|List|Detail|Redirect|Form|Create|Update|Delete|Login|\w*Archive)View$/,
    ['get'],
  ],
  [/CreateAPIView$|^(?:Form|Create|Update|Delete|Login|Logout)View$|^ObtainAuthToken$/, ['post']],
  [/Update\w*APIView$/, ['put', 'patch']],
  [/DestroyAPIView$/, ['delete']],
];

export const methodsOf = (view: TypeRef, web: Web): FunctionRef[] =>
  web
    .lineage(view)
    .flatMap(({ file, type }) =>
      type.methods.flatMap((index) => file.functions.slice(index, index + 1).map((routine) => ({ file, routine }))),
    );

export const basesOf = (view: TypeRef, web: Web): string[] =>
  web.lineage(view).flatMap(({ type }) => type.bases.map(({ name }) => lastPart(name)));

/** A list of permission or throttle classes is one rule. An empty one, or one that allows anybody, lifts the default. */
export function ruleOf(name: string, term: Term, file: Outline, within: string, web: Web): Protection {
  const items = flattened([web.evaluate(term, file)]);
  const text = `${name} = ${printed(term)}`;
  const allows = ({ value, term: item }: Argument): boolean =>
    /\bAllowAny\b/.test(printed(item)) ||
    (value.kind === 'type' && name === 'permission_classes' && !web.canRefuse(value) && value.type.methods.length > 0);
  const lifts = (use: Use): boolean => use.text.toLowerCase().startsWith(`default_${name}`);
  const guards = items.filter((item) => !allows(item));
  if (guards.length === 0) return { uses: [], exemptions: [{ text, lifts }] };
  const reach = guards.every(({ term: item }) => /OrReadOnly|AnonReadOnly/.test(printed(item)))
    ? { methods: UNSAFE }
    : undefined;
  // The project's own classes go by their code, which a new name does not change.
  const asked = guards.map(({ value, term: item }) =>
    value.kind === 'type' && value.type.methods.length > 0
      ? methodsOf(value, web)
          .map(({ routine }) => routine.digest)
          .join()
      : printed(item),
  );
  return {
    uses: [
      web.declare({
        file,
        line: term.line,
        at: term.at,
        kind: 'rule',
        text,
        within,
        reach,
        digest: sha256(asked.join()).slice(0, 12),
      }),
    ],
    exemptions: [],
  };
}

/** A method chooses the permissions for each request. They are listed, and claimed for no route. */
function chosenProtection({ file, routine }: FunctionRef, web: Web): Protection {
  const listsIn = (term: Term): Term[] =>
    term.is === 'list'
      ? [term]
      : ('items' in term ? term.items : term.is === 'binding' && term.value ? [term.value] : []).flatMap(listsIn);
  const text = `${routine.name}()`;
  const lists = (routine.body ?? []).flatMap(listsIn).filter((term) => /[A-Z]/.test(printed(term)));
  for (const term of lists) ruleOf('permission_classes', term, file, `${routine.owner ?? ''}.${routine.name}`, web);
  web.note({ ...routine, file }, 'rule');
  return { uses: [], exemptions: [{ text, lifts: (use) => /^(?:default_)?permission_classes/i.test(use.text) }] };
}

function attributeProtection(view: TypeRef, name: string, web: Web): Protection {
  for (const { file, type } of web.lineage(view)) {
    const field = type.fields.find((each) => each.name === name && each.value);
    if (!field?.value) continue;
    return name.endsWith('_classes')
      ? ruleOf(name, { ...field.value, line: field.line }, file, type.name, web)
      : { uses: web.useOf(web.evaluate(field.value, file), 'annotation', type.name), exemptions: [] };
  }
  return together([]);
}

/** What holds for all its methods. `replaced` are the attributes that one of them has its own of. */
export function viewProtection(view: TypeRef, web: Web, replaced: readonly string[] = []): Protection {
  const lineage = web.lineage(view);
  const isHook = ({ routine }: FunctionRef): boolean =>
    /^(?:dispatch|dispatch_request|initial|setup)$/.test(routine.name);
  const mixins = lineage.flatMap(({ file, type }) =>
    type.bases.flatMap(({ name, line, at }, index): Use[] => {
      // Behind a view, a mixin is never asked.
      if (type.bases.slice(0, index).some((base) => base.name.endsWith('View'))) return [];
      const [own] = web.typesNamed(name, file);
      const refuses = own
        ? /Mixin$/.test(name) &&
          methodsOf(own, web).some((each) => isHook(each) && web.canRefuse({ kind: 'function', ...each }))
        : MIXIN.test(lastPart(name));
      return refuses ? [web.declare({ file, line, at, kind: 'annotation', text: name, within: type.name })] : [];
    }),
  );
  const attributes = ['permission_classes', 'throttle_classes', 'decorators', 'method_decorators'].filter(
    (name) => !replaced.includes(name),
  );
  return together([
    { uses: mixins, exemptions: [] },
    ...[...lineage, ...methodsOf(view, web).filter(isHook)].map((each) => web.protectionOf(each)),
    ...attributes.map((name) => attributeProtection(view, name, web)),
    ...methodsOf(view, web)
      .filter(({ routine }) => routine.name === 'get_permissions')
      .slice(0, 1)
      .map((each) => chosenProtection(each, web)),
  ]);
}

/** The route to one method of a view, which the library may supply. */
export function viewRoute(view: TypeRef, method: string, name: string, web: Web, shared: Protection): ViewRoute {
  const all = methodsOf(view, web);
  const helpers = new RegExp(`^(?:dispatch|perform_${name.replace('partial_', '')})$`);
  const own = all.filter(({ routine }) => routine.name === name).slice(0, 1);
  return {
    methods: [method.toUpperCase()],
    handlers: [...own, ...all.filter(({ routine }) => helpers.test(routine.name))],
    ...together([shared, ...own.map((each) => web.protectionOf(each))]),
  };
}

export function viewRoutes(view: TypeRef, web: Web): ViewRoute[] {
  const names = [
    ...methodsOf(view, web).map(({ routine }) => routine.name),
    ...GENERIC.flatMap(([name, methods]) => (basesOf(view, web).some((base) => name.test(base)) ? methods : [])),
  ];
  const shared = viewProtection(view, web);
  const verbs = VERBS.filter((verb) => names.includes(verb));
  return verbs.length > 0
    ? verbs.map((verb) => viewRoute(view, verb, verb, web, shared))
    : [viewRoute(view, 'any', 'dispatch_request', web, shared)];
}
