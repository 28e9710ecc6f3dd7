/** What a name or a member stands for while an application is set up. */
import type { Outline, Position, Term } from '../../model/outline.ts';
import type { Environment, FunctionRef, TypeRef, Value, Where } from '../../model/wiring.ts';
import { memoize } from '../../support/collections.ts';
import { lastPart } from '../../support/text.ts';
import { UNKNOWN } from '../../support/values.ts';
import type { Program } from '../program.ts';

export interface Evaluator {
  valueOf(term: Term, environment: Environment): Value;
  run(terms: readonly Term[], environment: Environment): void;
  /** A router, if a parameter or a field of this type or name holds one. */
  routerFor(type: string | undefined, where: Where): Value | undefined;
}

export const foreign = (name: string, where: Where, from?: string): Value => ({
  kind: 'foreign',
  from,
  steps: name ? [{ file: where.file, line: where.line, at: where.at, name }] : [],
});

export const functionValue = (ref: FunctionRef, self?: Value): Value => ({ kind: 'function', ...ref, self });

/** Each module on the way to a value takes room on the stack. */
const MOST_OPEN = 50;

export class Names {
  private readonly modules = new Map<Outline, Environment>();
  /** All instances of a type count as one. */
  readonly fieldsOf = memoize<TypeRef['type'], Map<string, Value>>(() => new Map());
  private readonly opening = new Set<string>();

  constructor(
    private readonly program: Program,
    private readonly evaluator: Evaluator,
  ) {}

  /** Loads the file, the first time. */
  moduleOf(file: Outline): Environment {
    let environment = this.modules.get(file);
    if (!environment) {
      environment = { file, variables: new Map() };
      this.modules.set(file, environment);
      this.evaluator.run(file.statements, environment);
    }
    return environment;
  }

  typeValue(type: TypeRef): Value {
    return { kind: 'type', ...type };
  }

  refOf({ file, type }: TypeRef): TypeRef {
    return this.program.typesIn(file).find((each) => each.type === type) ?? { file, type };
  }

  /** Something of which only the declared type is known. */
  ofType(type: string | undefined, name: string, where: Where): Value {
    const [own] = type ? this.program.typesNamed(type, where.file) : [];
    return this.evaluator.routerFor(type, where) ?? (own ? this.typeValue(own) : foreign(type ?? name, where));
  }

  lookUp(name: string, start: Environment, position: Position): Value {
    const { file, self } = start;
    if (name === 'this' || name === 'super') return self ?? UNKNOWN;
    for (let each: Environment | undefined = start; each; each = each.parent) {
      const value = each.variables.get(name);
      if (value) return value;
    }
    const where = { ...position, file };
    const own = self?.kind === 'type' && this.seesMembers(file) ? this.ofInstance(self, name) : undefined;
    return (
      own ??
      this.inFiles(this.program.neighboursOf(file), name) ??
      this.ofImports(name, where) ??
      this.shared(name, where) ??
      foreign(name, where)
    );
  }

  private seesMembers(file: Outline): boolean {
    return this.program.support.sharesTypes === true || file.exports.length === 0;
  }

  private readonly declaredIn = memoize(
    (file: Outline) =>
      new Set(
        file.statements.flatMap(function names(term): string[] {
          return term.is === 'binding'
            ? term.targets.map(({ name }) => name)
            : term.is === 'block' || term.is === 'any'
              ? term.items.flatMap(names)
              : [];
        }),
      ),
  );

  inFiles(files: readonly Outline[], name: string): Value | undefined {
    for (const file of files) {
      const type = this.program.typesIn(file).find((each) => each.type.name === name);
      if (type) return this.typeValue(type);
      if (!this.declaredIn(file).has(name)) continue;
      // A function may be used above its declaration.
      const hoisted = this.program
        .functionsNamed(name)
        .find((ref) => ref.file === file && !ref.routine.owner && !ref.routine.isNested);
      const value = this.moduleOf(file).variables.get(name) ?? (hoisted && functionValue(hoisted));
      if (value) return value;
    }
    return undefined;
  }

  private ofImports(name: string, where: Where): Value | undefined {
    const { file } = where;
    const imported = this.program.importsOf(file).get(name);
    if (imported) return this.imported(imported.from, imported.name, where);
    for (const { from, local, name: taken } of file.imports) {
      const value =
        local === undefined && taken === '*' ? this.ownMember(this.imported(from, '*', where), name, where) : undefined;
      if (value) return value;
    }
    return undefined;
  }

  private shared(name: string, { file }: Where): Value | undefined {
    if (!this.program.support.sharesTypes) return undefined;
    const [type] = this.program.typesNamed(name, file);
    return type ? this.typeValue(type) : this.inFiles(this.program.modulesOf(file.namespace, file), name);
  }

  imported(from: string, name: string, where: Where): Value {
    const { file: importer } = where;
    const files = this.program.modulesOf(from, importer);
    const [type] =
      files.length === 0 && this.program.support.sharesTypes ? this.program.typesNamed(lastPart(from), importer) : [];
    const whole: Value = type ? this.typeValue(type) : { kind: 'module', files, from, importer };
    const member = name === '*' ? undefined : this.ownMember(whole, name, where);
    if (member ?? (files.length > 0 || type)) return member ?? (name === '*' ? whole : foreign(name, where));
    return foreign(name === '*' || name === 'default' ? '' : name, where, from);
  }

  /** Undefined for what the project does not define. */
  ownMember(owner: Value, name: string, where: Where): Value | undefined {
    switch (owner.kind) {
      case 'list':
        return owner.items.findLast((item) => item.name === name)?.value;
      case 'type':
        return this.program.support.classLiteral?.test(name) ? owner : this.ofInstance(owner, name);
      case 'router': {
        const { members, subclass } = owner.router;
        const [method] = subclass ? this.program.method(subclass, name) : [];
        return members.get(name) ?? (method && functionValue(method, owner));
      }
      case 'module':
        return this.ofModule(owner, name, where);
      default:
        return undefined;
    }
  }

  private ofModule(
    { files, from, importer }: Extract<Value, { kind: 'module' }>,
    name: string,
    where: Where,
  ): Value | undefined {
    const key = `${files[0]?.file ?? from} ${name}`;
    const inner = this.program.support.submodule?.(from, name);
    const submodule = (): Value | undefined => {
      const found = inner ? this.program.modulesOf(inner, importer) : [];
      return inner && found.length > 0 ? { kind: 'module', files: found, from: inner, importer } : undefined;
    };
    // Modules can pass a name on in a circle.
    if (this.opening.has(key) || this.opening.size > MOST_OPEN) return submodule();
    this.opening.add(key);
    const value = this.exported(files, name, where) ?? submodule();
    this.opening.delete(key);
    return value;
  }

  private exported(files: readonly Outline[], name: string, where: Where): Value | undefined {
    const [file] = files;
    if (!file || file.exports.length === 0)
      return (
        this.inFiles(files, name) ??
        (file && this.program.support.submodule ? this.ofImports(name, { ...where, file }) : undefined)
      );
    const written = file.exports.findLast((each) => each.name === name);
    const here = { ...where, file };
    if (written?.imported) return this.imported(written.imported.from, written.imported.name, here);
    if (written?.value) return this.exportedValue(written.value)(file);
    for (const { name: each, imported, value } of file.exports) {
      const whole =
        each === '*' && imported
          ? this.imported(imported.from, '*', here)
          : each === 'default' && value
            ? this.exportedValue(value)(file)
            : undefined;
      const found = whole && this.ownMember(whole, name, here);
      if (found) return found;
    }
    return undefined;
  }

  private readonly exportedValue = memoize((term: Term) =>
    memoize((file: Outline) => this.evaluator.valueOf(term, this.moduleOf(file))),
  );

  private ofInstance(self: Extract<Value, { kind: 'type' }>, name: string): Value | undefined {
    const start = this.refOf(self);
    for (const ref of this.program.lineage(start)) {
      const { file, type } = ref;
      const fields = this.fieldsOf(type);
      const field = type.fields.find((each) => each.name === name);
      if (field && !fields.has(name)) {
        fields.set(name, UNKNOWN);
        const written =
          field.value && this.evaluator.valueOf(field.value, { file, variables: new Map(), self: this.typeValue(ref) });
        fields.set(
          name,
          written && written.kind !== 'unknown' ? written : this.ofType(field.type, name, { ...field, file }),
        );
      }
      const nested = this.program
        .typesIn(file)
        .find((each) => each.type.name === name && each.type.at > type.at && each.type.end <= type.end);
      const value = fields.get(name) ?? (nested && this.typeValue(nested));
      if (value) return value;
    }
    const [method] = this.program.method(start, name);
    return method && functionValue(method, self);
  }

  assign(target: string, value: Value, environment: Environment, position: Position): void {
    const [head = '', ...path] = target.split('.');
    const name = path.pop();
    // Every branch is taken, and one that gives nothing must not undo another.
    if (value.kind === 'unknown' && !value.madeBy) return;
    if (name === undefined) {
      let home: Environment | undefined = environment;
      while (home && !home.variables.has(head)) home = home.parent;
      if (home ?? environment.self?.kind !== 'type') (home ?? environment).variables.set(head, value);
      else this.store(environment.self, head, value);
      return;
    }
    let owner: Value | undefined = this.lookUp(head, environment, position);
    for (const each of path) owner = owner && this.ownMember(owner, each, { ...position, file: environment.file });
    if (owner) this.store(owner, name, value);
  }

  store(owner: Value, name: string, value: Value): void {
    // A declared type says more than a value that is not known.
    if (value.kind === 'unknown' || (value.kind === 'foreign' && value.from === undefined)) return;
    // What was added to a field before its router was known belongs to that router.
    const earlier = owner.kind === 'type' ? this.fieldsOf(owner.type).get(name) : undefined;
    if (
      earlier?.kind === 'router' &&
      earlier.router.guessedAt &&
      value.kind === 'router' &&
      value.router !== earlier.router
    ) {
      earlier.router.isMounted = true;
      value.router.steps.push({ is: 'mount', path: '', router: earlier.router, uses: [], exemptions: [] });
    }
    if (owner.kind === 'type') this.fieldsOf(owner.type).set(name, value);
    else if (owner.kind === 'router') owner.router.members.set(name, value);
  }
}
