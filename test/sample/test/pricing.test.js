import assert from 'node:assert/strict';
import { it } from 'node:test';
import { discountOf } from '../src/pricing.js';

it('takes a percentage off', () => {
  const items = [{ sku: 'tea', cents: 500, quantity: 2 }];
  assert.equal(discountOf(items, {}, [{ sku: 'tea', percent: 10 }]), 100);
});
