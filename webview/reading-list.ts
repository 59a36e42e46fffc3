import { findingMark, scoreBadge, whereabouts } from './badges';
import { arrowKeys, button, element, refill } from './dom';
import { byScore, leavesOf, spoken, type Item } from './items';
import type { Picture } from './treemap';
import { count, folderName, number } from './wording';

const MAX_ROWS = 50;

export interface ListActions {
  open(item: Item): void;
  point(id: string | undefined): void;
}

/** The map as a ranked list: what to read first in the zoomed folder or file. Tooling comes last, as in the ranking. */
export class ReadingList {
  private readonly extent = element('span', 'quiet');
  private readonly rows = element('ol');
  readonly element = element(
    'section',
    { class: 'reading-list', 'aria-label': 'Read first' },
    element('header', {}, element('h2', {}, 'Read first'), this.extent),
    this.rows,
  );
  private shown?: string;

  constructor(private readonly actions: ListActions) {
    arrowKeys(this.rows);
    this.rows.addEventListener('pointerleave', () => actions.point(undefined));
  }

  show(picture: Picture): void {
    const { top } = picture;
    const all = leavesOf(top).filter(({ kind }) => kind !== 'rest');
    const listed = all
      .sort((a, b) => Number(a.tooling ?? 0) - Number(b.tooling ?? 0) || byScore(a, b))
      .slice(0, MAX_ROWS);
    const whole = count(all.length, top.kind === 'folder' ? 'file' : 'function');
    this.extent.textContent = listed.length < all.length ? `${number(listed.length)} of ${whole}` : whole;
    refill(this.rows, ...listed.map((item, at) => element('li', {}, this.row(item, at === 0, picture))));
    if (this.shown !== top.id) this.rows.scrollTop = 0;
    this.shown = top.id;
  }

  select(id: string | undefined): void {
    for (const row of this.rows.querySelectorAll('button')) row.ariaCurrent = String(row.dataset.key === id);
  }

  private row(item: Item, first: boolean, { top, scale }: Picture): HTMLElement {
    const below = item.location.startsWith(`${top.location}/`) && top.id !== '0' ? top.location.length + 1 : 0;
    const where = item.kind === 'file' ? folderName(item.location.slice(below)) : `line ${item.subject?.line}`;
    const row = button(
      {
        class: 'row',
        'data-key': item.id,
        tabindex: first ? '0' : '-1',
        title: item.location,
        'aria-label': spoken(item, scale.metric),
      },
      () => this.actions.open(item),
      scoreBadge(item, scale),
      element('span', 'name', item.name),
      whereabouts(where),
      findingMark(item.findingCount),
    );
    for (const type of ['pointerenter', 'focus']) row.addEventListener(type, () => this.actions.point(item.id));
    return row;
  }
}
