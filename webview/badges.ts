import { element } from './dom';
import type { Item } from './items';
import { shadeOf, type Scale } from './palette';
import { count, score } from './wording';

/** A score on the colour that its tile has. */
export function scoreBadge(item: Item, scale: Scale): HTMLElement {
  if (item.score === undefined)
    return element('span', item.problem ? 'score striped' : 'score', item.problem ? '?' : '–');
  const badge = element('span', 'score', score(item.score));
  const { fill, ink } = shadeOf(scale, item.score);
  badge.style.background = fill;
  badge.style.color = ink;
  return badge;
}

export function findingMark(findings: number): HTMLElement | undefined {
  return findings > 0
    ? element('span', { class: 'mark', title: count(findings, 'finding') }, String(findings))
    : undefined;
}

export const testTag = (): HTMLElement => element('span', 'tag', 'test');

export const whereabouts = (path: string): HTMLElement =>
  element('span', 'where', element('bdi', { dir: 'ltr' }, path));
