import { findingMark, scoreBadge } from './badges';
import { element, refill } from './dom';
import { sizeOf, type Item } from './items';
import type { Metric } from './messages';
import type { Scale } from './palette';
import { count, METRIC_NAMES, score } from './wording';

const MAX_FINDINGS = 3;
const OFFSET = 14;

const HINTS: Record<Item['kind'], string> = {
  folder: 'Click to zoom in',
  file: 'Click to open · Double-click for its functions',
  owner: '',
  function: 'Click to open',
  rest: 'Click to open',
};

/** The figures behind a tile, on one line. */
export function figuresOf(item: Item, metric: Metric): string {
  const scores = item.children
    ? [item.score !== undefined && `Highest ${METRIC_NAMES[metric].toLowerCase()} ${score(item.score)}`]
    : (['density', 'priority'] as const).map((name) => {
        const value = item.facts?.[name];
        return value !== undefined && `${METRIC_NAMES[name]} ${score(value)}`;
      });
  return [...scores, sizeOf(item)].filter(Boolean).join(' · ');
}

export const reasonsOf = ({ facts }: Item): string[] => [
  ...(facts?.signals ?? []),
  ...(facts?.history ? [facts.history] : []),
];

/** The details that follow the pointer, or stand beside the keyboard's tile. */
export class HoverCard {
  readonly element = element('div', { class: 'hover-card', role: 'tooltip', hidden: '' });
  private item?: Item;

  show(item: Item, scale: Scale, x: number, y: number): void {
    if (item !== this.item) this.fill(item, scale);
    this.item = item;
    this.element.hidden = false;
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const along = (at: number, size: number, room: number): number =>
      Math.max(4, at + OFFSET + size + 4 > room ? at - OFFSET - size : at + OFFSET);
    this.element.style.translate = `${Math.round(along(x, width, innerWidth))}px ${Math.round(along(y, height, innerHeight))}px`;
  }

  hide(): void {
    this.item = undefined;
    this.element.hidden = true;
  }

  private fill(item: Item, scale: Scale): void {
    const reasons = reasonsOf(item);
    const findings = item.findings?.slice(0, MAX_FINDINGS) ?? [];
    const more = item.findingCount - findings.length;
    refill(
      this.element,
      element(
        'div',
        'heading',
        scoreBadge(item, scale),
        element('strong', {}, item.name),
        findingMark(item.findingCount),
      ),
      item.location !== item.name && element('div', 'quiet', item.location),
      element('div', 'figures', figuresOf(item, scale.metric)),
      item.problem && element('div', 'problem', item.problem),
      reasons.length > 0 && element('ul', {}, ...reasons.map((reason) => element('li', {}, reason))),
      ...findings.map(({ line, reason, source }) =>
        element(
          'div',
          'finding',
          element('strong', {}, `Line ${line} `),
          reason,
          element('span', 'quiet', ` ${source}`),
        ),
      ),
      more > 0 && element('div', 'quiet', count(more, findings.length > 0 ? 'more finding' : 'finding')),
      HINTS[item.kind] && element('div', 'hint', HINTS[item.kind]),
    );
  }
}
