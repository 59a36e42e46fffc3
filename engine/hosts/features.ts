import { changesFeature } from '../features/changes';
import { checkFeature } from '../features/check';
import { explainFeature } from '../features/explain';
import { findingsFeature } from '../features/findings';
import { impactFeature } from '../features/impact';
import { logsFeature } from '../features/logs';
import { mapFeature } from '../features/map';
import { predictFeature } from '../features/predict';
import { rankingFeature } from '../features/ranking';
import { reviewFeature } from '../features/review';
import { triageFeature } from '../features/triage';
import { reproduceFeature } from '../features/reproduce';
import { typecheckFeature } from '../features/typecheck';

/** Every feature, in the order in which agents see their tools and `--help` lists their commands. */
export const FEATURES = [
  rankingFeature,
  findingsFeature,
  predictFeature,
  reviewFeature,
  reproduceFeature,
  changesFeature,
  checkFeature,
  impactFeature,
  logsFeature,
  explainFeature,
  typecheckFeature,
  triageFeature,
  mapFeature,
] as const;

export const TOOLS = FEATURES.flatMap((feature): readonly (typeof feature.tools)[number][] => feature.tools);
export const COMMANDS = FEATURES.flatMap((feature) => feature.commands);

type Intersection<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export const QUERIES = Object.assign({}, ...FEATURES.map((feature) => feature.queries)) as Intersection<
  (typeof FEATURES)[number]['queries']
>;
