import { expect, test } from 'vitest';
import { failureFrom } from '../../../engine/features/predict/failure';

test.each([
  ['API Error: 429 Too many tokens per day, please wait before trying again.', 'rate_limited'],
  ['ThrottlingException: Too many tokens', 'rate_limited'],
  ['Rate limit reached: token limit of 30000 tokens per min', 'rate_limited'],
  ['prompt is too long: 200,429 tokens > 200000 maximum', 'too_long'],
  ['Message of 12,429 tokens exceeds token limit.', 'too_long'],
  ['407 Proxy Authentication Required', 'proxy'],
  ['unexpected status 401.', 'signed_out'],
  ['The upstream took too long (request a-401-b)', 'other'],
])('%s is %s', (detail, kind) => expect(failureFrom(detail).kind).toBe(kind));
