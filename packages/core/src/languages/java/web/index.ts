import type { WebSupport } from '../../../model/wiring.ts';
import { groupBy } from '../../../support/collections.ts';
import { MARKER } from '../markers.ts';
import { jaxRs } from './jax-rs.ts';
import { spring } from './spring.ts';

export const web: WebSupport = {
  frameworks: [spring, jaxRs],
  setUp:
    /\b(?:(?:Server)?HttpSecurity|WebSecurity(?:Customizer)?|InterceptorRegistry|FilterRegistrationBean|ResourceConfig|FeatureContext|ServletContainer|RouterFunctions?|coRouter)\b|\b(?:request|ant|mvc|path)Matchers\(/,
  unread:
    /^(?:io\.ktor\.server\.routing|io\.javalin|io\.micronaut\.http\.annotation|io\.vertx\.ext\.web|spark$|org\.springframework\.web\.(?:reactive\.function\.server|servlet\.function))/,
  buildFile: /^(?:pom\.xml|build\.gradle(?:\.kts)?)$/,
  classLiteral: /^(?:class|java)$/,
  annotatesRoutes: /@(?:\w+Mapping|Path)\b/,
  marksTest: MARKER,
  sharesTypes: true,
  resolver(files) {
    const byPackage = groupBy(files, ({ namespace }) => namespace);
    return (from) => byPackage.get(from)?.map(({ file }) => file) ?? [];
  },
};
