import { listProviders } from './list-providers';
import { predictFailures } from './predict-failures';

export const predictTools = [predictFailures, listProviders] as const;
