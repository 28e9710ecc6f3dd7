import { posix } from 'node:path';
import type { Framework, WebSupport } from '../../../model/wiring.ts';
import { groupBy, memoize, unique } from '../../../support/collections.ts';
import { ancestors } from '../../../support/paths.ts';

const standard: Framework = {
  module: /^net\/http$/,
  router: {
    creates: /^NewServeMux$/,
    types: /^ServeMux$/,
    evident: /^Handle(?:Func)?$/,
    actions: [[/^Handle(?:Func)?$/, 'route']],
    keepsSlash: true,
    wraps: true,
  },
};

const chi: Framework = {
  module: /^github\.com\/go-chi\/chi(?:\/v\d+)?$/,
  router: {
    creates: /^New(?:Router|Mux)$/,
    types: /^(?:Router|Mux)$/,
    actions: [
      [/^(?:Get|Post|Put|Patch|Delete|Head|Options|Handle|HandleFunc)$/, 'route'],
      [/^Method(?:Func)?$/, 'route-by-method'],
      [/^(?:Use|Mount)$/, 'use'],
      [/^(?:Route|Group|With)$/, 'group'],
    ],
    takesCallbacks: /^(?:Route|Group)$/,
    keepsSlash: true,
    wraps: true,
  },
};

const gin: Framework = {
  module: /^github\.com\/gin-gonic\/gin$/,
  router: {
    creates: /^(?:New|Default)$/,
    stopsBy: /^(?:Abort|panic$)/,
    types: /^(?:Engine|RouterGroup|IRouter|IRoutes)$/,
    actions: [
      [/^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any)$/, 'route'],
      [/^(?:Handle|Match)$/, 'route-by-method'],
      [/^Use$/, 'use'],
      [/^Group$/, 'group'],
      [/^(?:Static|File)\w*$/, 'files'],
    ],
    isOrdered: true,
    keepsSlash: true,
  },
};

const echo: Framework = {
  module: /^github\.com\/labstack\/echo(?:\/v\d+)?$/,
  router: {
    creates: /^New$/,
    types: /^(?:Echo|Group)$/,
    actions: [
      [/^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any)$/, 'route'],
      [/^(?:Add|Match)$/, 'route-by-method'],
      [/^(?:Use|Pre)$/, 'use'],
      [/^Group$/, 'group'],
      [/^(?:Static|File)\w*$/, 'files'],
    ],
    isOrdered: true,
    rootIsUnordered: true,
    handlerFirst: true,
    keepsSlash: true,
  },
};

const gorilla: Framework = {
  module: /^github\.com\/gorilla\/mux$/,
  router: {
    creates: /^NewRouter$/,
    types: /^Router$/,
    actions: [
      [/^Handle(?:r?Func|r)?$/, 'route'],
      [/^Methods$/, 'methods'],
      [/^Use$/, 'use'],
      [/^Path(?:Prefix)?$/, 'group'],
    ],
    givesRoute: true,
    keepsSlash: true,
    wraps: true,
  },
};

export const web: WebSupport = {
  frameworks: [chi, gin, echo, gorilla, standard],
  setUp:
    /[rR]out(?:er|es)|[mM]ux\b|\b(?:chi|gin|echo)\.(?!Context|H\b|Map|URLParam|NewHTTPError)|\.(?:Handle(?:Func)?|Group|GET|POST|PUT|DELETE|Mount)\(|\.(?:Get|Post|Put|Patch|Delete)\("\/|ListenAndServe/,
  unread:
    /^github\.com\/(?:gofiber\/fiber|julienschmidt\/httprouter|beego\/|kataras\/iris|emicklei\/go-restful|grpc-ecosystem\/grpc-gateway|go-macaron\/|flamego\/)/,
  buildFile: /^go\.mod$/,
  sharesFolder: true,
  resolver(files, read) {
    const byFolder = groupBy(
      files.map(({ file }) => file),
      (file) => posix.dirname(file),
    );
    const modules = unique([...byFolder.keys()].flatMap(ancestors)).flatMap((folder) => {
      const name = /^\s*module\s+"?([^\s"]+)/m.exec(read(posix.join(folder, 'go.mod')))?.[1];
      return name ? { folder, name } : [];
    });
    const resolve = memoize((from: string) =>
      modules.flatMap(({ folder, name }) =>
        `${from}/`.startsWith(`${name}/`) ? (byFolder.get(posix.join(folder, from.slice(name.length))) ?? []) : [],
      ),
    );
    return (from) => resolve(from);
  },
};
