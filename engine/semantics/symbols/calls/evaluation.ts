import type { TermId } from '../extract/facts';
import type { Module } from './module';
import type { ProjectView } from './project-view';
import type { Entity, Lazy, Value, Values } from './values';

/** TypeScript lets a value and a type share a name. */
export type Meaning = 'value' | 'type';

/** Bounds on following one exported name. Under them, any doubt about an `export *` leaves the name unknown. */
export interface ExportBounds {
  reExports: number;
  steps: number;
}

/** What the rules for members, calls and containers need from the evaluator, and from each other. */
export interface Evaluation {
  project: ProjectView;
  bounds?: ExportBounds;
  /** Where the name that is being followed stands against `bounds`. */
  trail: { reExports: number; steps: number };
  /** May give variables and type parameters, which still tell how a value was reached. */
  evaluate(module: Module, id: TermId | undefined, meaning?: Meaning): Values;
  /** Replaces each variable by what it holds. */
  contents(values: Values): Values;
  /** Also replaces each type parameter by its constraint. */
  settle(values: Values): Values;
  member(values: Values, name: string, meaning?: Meaning): Values;
  /** What a value inherits or copies its members from, nearest first. */
  bases(value: Entity): Values;
  call(callees: Values, args: Lazy[]): Values;
  /** The terms that one file assigns to a member of a value. */
  assignedTerms(module: Module, name: string, target: Value): TermId[];
  /** Counts towards the limit on one question's work. */
  step(): void;
}
