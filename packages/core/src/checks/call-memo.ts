/** Each level costs a dozen stack frames, on top of those for the nesting of its code. */
const DEEPEST = 30;

interface Work<T> {
  answers: Map<string, T>;
  key: string;
  compute: () => T;
}

class TooDeep extends Error {}

/**
 * Remembers what following a function gave. Where calls go too deep for the stack, the deep one is
 * done first, and those above it are then done again.
 */
export class CallMemo<T> {
  private readonly known = new Map<object, Map<string, T>>();
  /** The calls that have started and not finished, outermost first. */
  private readonly open: Work<T>[] = [];
  /** How many of those are not on the stack. */
  private setAside = 0;

  /** `unfinished` is what a function gets when it calls itself. */
  constructor(private readonly unfinished: () => T) {}

  get(callee: object, key: string, compute: () => T): T {
    const answers = this.known.get(callee) ?? new Map<string, T>();
    const earlier = answers.get(key);
    if (earlier) return earlier;
    this.known.set(callee, answers.set(key, this.unfinished()));
    const work = { answers, key, compute };
    const depth = this.open.push(work) - this.setAside;
    if (depth > DEEPEST) throw new TooDeep();
    return this.open.length > 1 ? this.finish(work) : this.finishAll();
  }

  private finishAll(): T {
    let answer = this.unfinished();
    for (let work = this.open.at(-1); work; work = this.open.at(-1)) {
      this.setAside = this.open.length - 1;
      try {
        answer = this.finish(work);
      } catch (error) {
        if (!(error instanceof TooDeep)) throw error;
      }
    }
    return answer;
  }

  private finish({ answers, key, compute }: Work<T>): T {
    const answer = compute();
    answers.set(key, answer);
    this.open.pop();
    return answer;
  }
}
