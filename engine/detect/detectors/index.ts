import type { DetectorName } from '../catalog';
import type { Detector } from '../report';
import { asyncArrayCallback } from './async-array-callback';
import { loopBoundIncludesLength } from './loop-bound-includes-length';
import { promiseUsedAsValue } from './promise-used-as-value';
import { undefinedName } from './undefined-name';

export const IMPLEMENTATIONS: Record<DetectorName, Detector> = {
  'undefined-name': undefinedName,
  'promise-used-as-value': promiseUsedAsValue,
  'async-array-callback': asyncArrayCallback,
  'loop-bound-includes-length': loopBoundIncludesLength,
};
