import { dependencies } from './dependencies';
import { mapDependencies } from './map-dependencies';
import { symbols } from './symbols';

export const graphTools = [mapDependencies, dependencies, symbols] as const;
