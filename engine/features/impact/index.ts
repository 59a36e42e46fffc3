import { defineFeature } from '../../toolkit/feature';
import { callsCommand, symbolsCommand } from './calls-command';
import { dependencies } from './dependencies';
import { importsCommand } from './imports-command';
import { mapDependencies } from './map-dependencies';
import { countCallers, currentImpactNode, impactLinks, impactSubjects } from './queries';
import { symbols } from './symbols';

export const impactFeature = defineFeature({
  tools: [mapDependencies, dependencies, symbols],
  commands: [importsCommand, callsCommand, symbolsCommand],
  queries: { countCallers, currentImpactNode, impactLinks, impactSubjects },
});
