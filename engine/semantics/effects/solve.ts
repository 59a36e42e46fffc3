import { equationFor, keyOfQuestion, MAYBE, NO, YES, type Certainty, type Equation, type Question } from './questions';
import type { CalleeRef, FunctionSummary } from './summary';

/** A project function that a call can reach. */
export interface Target {
  file: string;
  summary: FunctionSummary;
  /** It was picked by a name, or its file has a syntax error, so nothing about it is certain. */
  doubtful?: true;
  /** It is called under another name, and may be bound to some arguments already. */
  renamed?: true;
  /** It is a library's API, and `file` is the caller's. */
  library?: true;
}

/** For each callee, all the functions that it can be. None if any of them is unknown. */
export type Resolve = (file: string, callees: readonly CalleeRef[]) => Promise<readonly (readonly Target[])[]>;

export interface Answer {
  certainty: Certainty;
  /** From the function that was asked about down to the place that decides. */
  trail: readonly { file: string; line: number; note: string }[];
}

/** How many pairs of function and question one answer may rest on. Past it, a premise counts as `maybe`. */
const MAX_UNKNOWNS = 48;

const NEGATIVE: Answer = { certainty: NO, trail: [] };

/** One question about one function: a variable of the system of equations. */
interface Unknown {
  target: Target;
  equation: Equation;
  /** For each premise, its targets. Undefined where the budget ran out. */
  inputs: (Edge[] | undefined)[];
  answer: Answer;
}

interface Edge {
  to: Unknown;
  limit: Certainty;
}

const capped = (answer: Answer, limit: Certainty): Answer =>
  answer.certainty > limit ? { ...answer, certainty: limit } : answer;

const weakest = (answers: readonly Answer[]): Answer => answers.reduce((a, b) => (b.certainty < a.certainty ? b : a));

export const limitFor = ({ doubtful, renamed }: Target, question: Question): Certainty =>
  renamed && 'index' in question ? NO : doubtful ? MAYBE : YES;

/** What holds of a call is what holds of every function that it can reach. */
export function ofAllTargets(answers: readonly [Answer, limit: Certainty][]): Answer {
  return weakest(answers.map(([answer, limit]) => capped(answer, limit)));
}

function evaluate({
  target: { file, summary, library },
  equation: { own, premises = [], all },
  inputs,
}: Unknown): Answer {
  const step = (line: number, note: string): Answer['trail'][number] => ({
    file,
    line,
    note: `\`${summary.name}\` ${note}`,
  });
  const answers = premises.map(({ call: [, line, weak], note, unresolved }, index): Answer => {
    const edges = inputs[index];
    const inner: Answer = edges?.length
      ? ofAllTargets(edges.map(({ to, limit }) => [to.answer, limit]))
      : { certainty: edges ? unresolved : MAYBE, trail: [] };
    return capped({ certainty: inner.certainty, trail: [step(line, note), ...inner.trail] }, weak ? MAYBE : YES);
  });
  if (own) answers.unshift({ certainty: own.certainty, trail: library ? [] : [step(own.line, own.note)] });
  if (answers.length === 0) return NEGATIVE;
  return all ? weakest(answers) : answers.reduce((a, b) => (b.certainty > a.certainty ? b : a));
}

/**
 * Answers a question about a function, as the least fixed point of the equations of all that it depends on. Only those
 * functions are resolved. They are evaluated callees first, so only the members of a cycle of calls ever change again.
 * The budget is counted from the function asked about, which keeps an answer independent of what was asked before.
 */
export async function solve(target: Target, question: Question, resolve: Resolve): Promise<Answer> {
  const unknowns = new Map<FunctionSummary, Map<string, Unknown>>();
  const calleesFirst: Unknown[] = [];
  let count = 0;

  const explore = async (at: Target, asked: Question): Promise<Unknown> => {
    const byQuestion = unknowns.get(at.summary) ?? new Map<string, Unknown>();
    const known = byQuestion.get(keyOfQuestion(asked));
    if (known) return known;
    const unknown: Unknown = { target: at, equation: equationFor(at.summary, asked), inputs: [], answer: NEGATIVE };
    unknowns.set(at.summary, byQuestion.set(keyOfQuestion(asked), unknown));
    count++;
    for (const { call, question: next } of unknown.equation.premises ?? []) {
      if (count >= MAX_UNKNOWNS) break;
      const [targets = []] = await resolve(at.file, [call[0]]);
      const edges: Edge[] = [];
      for (const each of targets) edges.push({ to: await explore(each, next), limit: limitFor(each, next) });
      unknown.inputs.push(edges);
      // The remaining premises cannot improve on `yes`, so their files need not be read.
      if (!unknown.equation.all && evaluate(unknown).certainty === YES) break;
    }
    calleesFirst.push(unknown);
    const answer = evaluate(unknown);
    if (answer.certainty > NO) unknown.answer = answer;
    return unknown;
  };

  const root = await explore(target, question);
  // An answer only ever rises, and the lattice has three levels, so this ends.
  for (let changed = count > 1; changed;) {
    changed = false;
    for (const unknown of calleesFirst) {
      const answer = evaluate(unknown);
      if (answer.certainty <= unknown.answer.certainty) continue;
      unknown.answer = answer;
      changed = true;
    }
  }
  return root.answer;
}
