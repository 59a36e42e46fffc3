import { defineFeature } from '../../toolkit/feature';
import { checkCommand } from './command';

export const checkFeature = defineFeature({ tools: [], commands: [checkCommand], queries: {} });
