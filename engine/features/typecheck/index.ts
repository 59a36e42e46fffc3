import { defineFeature } from '../../toolkit/feature';
import { checkTypes } from './check-types';
import { typesCommand } from './command';

export const typecheckFeature = defineFeature({ tools: [checkTypes], commands: [typesCommand], queries: {} });
