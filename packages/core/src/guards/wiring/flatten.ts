/** The routes of a tree of routers, each with its whole path and all that stands before it. */
import type { Protection, Route, Router, RouterStep } from '../../model/wiring.ts';
import { COMPUTED, joinedPath, together } from '../../support/values.ts';

type Standing = Protection & { path?: string; methods?: string[]; isExact?: true };

/** `*` is within one segment and `**` is any number of them. A parameter of the pattern takes any segment. */
export function pathTest(pattern: string): (path: string) => boolean {
  const source = joinedPath('', pattern)
    .split(/(\/\*\*|\*|\{\*[^}]*\}|\{[^/]*\}|(?<=\/):\w+)/)
    .map((part, at) =>
      at % 2 === 0
        ? part.replace(/[^\w/]/g, '\\$&')
        : part === '/**'
          ? '(?:/.*)?'
          : part.startsWith('{*')
            ? '.*'
            : '[^/]*',
    )
    .join('');
  const expression = new RegExp(`^${source}/?$`);
  return (path) => !pattern.includes(COMPUTED) && expression.test(path);
}

/** Middleware under a path holds for all that is below it. */
function covers({ path }: Standing, whole: string, isExact: boolean): boolean {
  if (path === undefined) return true;
  const isOpen = path.endsWith('*') || !isExact;
  return pathTest(isOpen ? `${path.replace(/\/?\*+$/, '')}/**`.replace('//', '/') : path)(whole);
}

export function routesOf(root: Router): Route[] {
  const routes: Route[] = [];
  const visit = (
    router: Router,
    base: string,
    inherited: readonly Standing[],
    ancestors: readonly Router[],
    skipsPrefix?: boolean,
  ): void => {
    if (ancestors.includes(router)) return;
    const { table, steps } = router;
    const isOrdered = table.isOrdered === true && !(table.rootIsUnordered && router === root && !router.guessedAt);
    const join = (prefix: string, path: string): string =>
      table.concatenates ? `/${prefix}${path}`.replace(/\/{2,}/g, '/') : joinedPath(prefix, path, table.keepsSlash);
    const prefix = skipsPrefix ? base : join(base, router.prefix);
    const standingOf = (step: RouterStep): Standing[] =>
      step.is === 'use' && step.uses.length + step.exemptions.length > 0
        ? [
            {
              ...step,
              path:
                /^\/?\*?$/.test(step.path) && (!step.isExact || step.path.includes('*'))
                  ? undefined
                  : join(prefix, step.path),
            },
          ]
        : [];
    const standing = [...inherited, ...(isOrdered ? [] : steps.flatMap(standingOf))];
    for (const step of steps) {
      if (step.is === 'mount')
        visit(
          step.router,
          join(prefix, step.path),
          [...(step.router.isApart ? [] : standing), { ...step, path: undefined }],
          [...ancestors, router],
          step.replacesPrefix,
        );
      if (step.is === 'mount' && step.router.isTransparent)
        standing.push(
          ...step.router.steps.flatMap((inner) =>
            inner.is === 'use'
              ? standingOf({
                  ...inner,
                  path: table.mountIsTransparent ? `${step.path}${inner.path || '/*'}` : inner.path,
                })
              : [],
          ),
        );
      else if (step.is === 'route') {
        const path = join(prefix, step.route.path);
        routes.push({
          ...step.route,
          path,
          ...together([
            ...standing.filter(
              (each) =>
                covers(each, path, (each.isExact ?? table.usesExactPaths) === true) &&
                step.route.methods.every((method) => each.methods?.includes(method) ?? true),
            ),
            step.route,
          ]),
        });
      } else if (isOrdered) standing.push(...standingOf(step));
    }
  };
  visit(root, '', [], []);
  return routes;
}
