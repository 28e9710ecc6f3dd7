import type { Project } from '../config/project.ts';
const USUAL_BUDGET_SECONDS = 60;

/** A model may take all the time that the tests do, and only this much after them. */
export const startBudget = ({ options }: Project, budget: AbortController): NodeJS.Timeout =>
  setTimeout(
    () => {
      budget.abort();
    },
    (options.ai?.budgetSec ?? USUAL_BUDGET_SECONDS) * 1000,
  );
