import { defineFeature } from '../../toolkit/feature';
import { mapQueries } from './queries';

export const mapFeature = defineFeature({ tools: [], commands: [], queries: { ...mapQueries } });
