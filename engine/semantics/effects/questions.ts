import type { CallSite, FunctionSummary } from './summary';

/** What can be asked of a function. `index` is that of an argument. */
export type Question =
  | { kind: 'promise' | 'rejects' | 'throws' | 'never-returns' | 'present' }
  /** With `only`, the caller has ruled out the other of null and undefined. Without `awaited`, a promise is a value. */
  | { kind: 'nullable'; awaited?: true; only?: 'null' | 'undefined' }
  | { kind: 'dereferences' | 'reads' | 'checks'; index: number };

/** The lattice of answers. `maybe` can make a lead, and only `yes` a firm finding. */
export const NO = 0;
export const MAYBE = 1;
export const YES = 2;

export type Certainty = typeof NO | typeof MAYBE | typeof YES;

/** A question about a function that the one in hand calls. */
export interface Premise {
  call: CallSite;
  question: Question;
  /** What the caller does with the callee, for the evidence. */
  note: string;
  /** The answer where the callee is not among the project's functions. */
  unresolved: Certainty;
}

/** A function's answer: its own, or else the best of its premises', or with `all` their worst. */
export interface Equation {
  own?: { certainty: Certainty; line: number; note: string };
  premises?: Premise[];
  all?: true;
}

const fact = (line: number, note: string, certainty: Certainty = YES): Equation => ({ own: { certainty, line, note } });

const about = (
  calls: readonly CallSite[] = [],
  question: Question,
  note: string,
  unresolved: Certainty = NO,
): Premise[] => calls.map((call) => ({ call, question, note, unresolved }));

/** Whether a call gives a promise does not depend on its arguments. */
const regardless = (calls: readonly CallSite[] = []): CallSite[] => calls.map(([callee, line]) => [callee, line]);

const RETURNS_RESULT = 'returns the result of this call';

function nullability(summary: FunctionSummary, question: Extract<Question, { kind: 'nullable' }>): Equation {
  const { only, awaited } = question;
  if (summary.promise && !awaited) return {};
  if (summary.void) return only === 'null' ? {} : fact(summary.line, 'never returns a value');
  const premises = summary.present ? [] : about(summary.returned, question, RETURNS_RESULT);
  if (!summary.nullable) return { premises };
  const [how, line, value] = summary.nullable;
  if (only && value !== only) return { premises };
  const nothing = value ?? 'nothing';
  if (how === 'declared') return fact(line, `is declared to return ${value ?? 'null or undefined'}`);
  if (how === 'explicit') return fact(line, `can return ${nothing} here`);
  return {
    ...fact(line, how === 'lookup' ? 'returns a lookup that can miss' : `returns ${nothing} here`, MAYBE),
    premises,
  };
}

/** How a function's summary answers a question. This is the one place that says what a project function does. */
export function equationFor(summary: FunctionSummary, question: Question): Equation {
  const { line } = summary;
  const forwarded = (): Premise[] =>
    summary.forwards ? about(regardless(summary.returned), question, RETURNS_RESULT) : [];
  switch (question.kind) {
    case 'promise':
      return summary.promise ? fact(line, 'returns a promise') : { premises: forwarded(), all: true };
    case 'rejects':
      return summary.promise ? equationFor(summary, { kind: 'throws' }) : { premises: forwarded() };
    case 'throws':
      if (summary.throws) return fact(summary.throws, summary.promise ? 'can reject here' : 'can throw here');
      return { premises: about(summary.awaits, question, 'can reject here', YES) };
    case 'never-returns':
      if (summary.neverReturns) return fact(line, 'never returns');
      return {
        ...(summary.mayExit && fact(line, 'may end the process', MAYBE)),
        premises: about(summary.endsIn && [summary.endsIn], question, 'ends in this call'),
      };
    case 'present':
      return summary.present ? fact(line, 'always returns a value') : {};
    case 'nullable':
      return nullability(summary, question);
    default: {
      const { kind, index } = question;
      if (kind === 'checks' && summary.checks?.includes(index)) return fact(line, 'checks it');
      const [, at, name] = (kind === 'checks' ? undefined : summary[kind])?.find(([each]) => each === index) ?? [];
      const does = kind === 'reads' ? 'reads it without await' : 'dereferences it without a test';
      if (at) return fact(at, `takes it as ${name} and ${does}`);
      const premises = (summary.passes ?? []).flatMap(([each, argument, call]) =>
        each === index ? about([call], { kind, index: argument }, 'passes it on without a test') : [],
      );
      return { premises };
    }
  }
}

export const keyOfQuestion = (question: Question): string => Object.values(question).join();
