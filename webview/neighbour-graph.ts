import type { Neighbour, Neighbourhood, Side, Subject } from '../engine/features/map/model';
import { scoreBadge, testTag, whereabouts } from './badges';
import { arrowKeys, button, element, refill } from './dom';
import type { Item } from './items';
import type { Scale } from './palette';
import { baseName, count, folderName, number } from './wording';

export interface GraphActions {
  visit(subject: Subject): void;
  pointAt(subject: Subject | undefined): void;
  /** A file's item, if it is on the map. */
  itemOf(subject: Subject): Item | undefined;
}

const SVG = 'http://www.w3.org/2000/svg';
const SIDES = ['incoming', 'outgoing'] as const;

const WORDS = {
  file: { incoming: ['Imported by', 'No importer found'], outgoing: ['Imports', 'No project file'] },
  symbol: { incoming: ['Callers', 'No caller found'], outgoing: ['Callees', 'No project code'] },
} as const;

/** A subject between what uses it and what it uses. Each side scrolls, and the lines follow the rows in view. */
export class NeighbourGraph {
  private readonly lines = document.createElementNS(SVG, 'svg');
  private readonly centre = element('div', 'centre node');
  private readonly titles = { incoming: element('h3', 'incoming'), outgoing: element('h3', 'outgoing') };
  private readonly lists = { incoming: element('ul', 'incoming'), outgoing: element('ul', 'outgoing') };
  readonly element = element('div', { class: 'graph', role: 'group', 'aria-label': 'Neighbourhood' });

  constructor(private readonly actions: GraphActions) {
    const { titles, lists } = this;
    this.lines.ariaHidden = 'true';
    this.element.append(this.lines, titles.incoming, lists.incoming, this.centre, titles.outgoing, lists.outgoing);
    new ResizeObserver(() => this.drawLines()).observe(this.element);
    for (const list of Object.values(lists)) {
      arrowKeys(list);
      list.addEventListener('scroll', () => this.drawLines());
      list.addEventListener('pointerleave', () => actions.pointAt(undefined));
    }
  }

  /** Without a neighbourhood, the sides are left empty until it arrives. */
  show(subject: Subject, neighbourhood: Neighbourhood | undefined, scale: Scale): void {
    const name = subject.symbol ?? baseName(subject.path);
    refill(this.centre, element('span', { class: 'name', title: name }, name));
    this.element.ariaBusy = String(!neighbourhood);
    for (const direction of SIDES) {
      const [title, none] = WORDS[subject.symbol === undefined ? 'file' : 'symbol'][direction];
      const side = neighbourhood?.[direction];
      const tests = side?.tests ? `, ${count(side.tests, 'test')}` : '';
      refill(this.titles[direction], title, side && element('span', 'quiet', ` ${number(side.total)}${tests}`));
      this.lists[direction].ariaLabel = title;
      refill(this.lists[direction], ...(side ? this.rows(side, none, scale) : [element('li', 'quiet', 'Looking…')]));
    }
    this.drawLines();
  }

  private rows({ listed, total }: Side, none: string, scale: Scale): HTMLElement[] {
    const rows = listed.map((neighbour, at) => element('li', {}, this.node(neighbour, at === 0, scale)));
    if (total === listed.length && total > 0) return rows;
    return [...rows, element('li', 'quiet', total === 0 ? none : `and ${number(total - listed.length)} more`)];
  }

  private node(neighbour: Neighbour, first: boolean, scale: Scale): HTMLElement {
    const { root, path, symbol, line, test, link, typeOnly } = neighbour;
    const subject = { root, path, symbol, line };
    const item = symbol === undefined ? this.actions.itemOf(subject) : undefined;
    const location = symbol === undefined ? path : `${path}:${line}`;
    const node = button(
      {
        class: ['node', test && 'test', typeOnly && 'type-only'].filter(Boolean).join(' '),
        'data-key': `${location} ${symbol}`,
        tabindex: first ? '0' : '-1',
        title: [location, link].filter(Boolean).join(' · '),
        'aria-label': [symbol, location, test && 'test', link].filter(Boolean).join(', '),
      },
      () => this.actions.visit(subject),
      test ? testTag() : item && scoreBadge(item, scale),
      element('span', 'name', symbol ?? baseName(path)),
      whereabouts(symbol === undefined ? folderName(path) : path),
      link && element('span', 'kind', link),
    );
    node.addEventListener('pointerenter', () => this.actions.pointAt(subject));
    return node;
  }

  private drawLines(): void {
    const origin = this.element.getBoundingClientRect();
    const centre = this.centre.getBoundingClientRect();
    const hub = (centre.top + centre.bottom) / 2 - origin.top;
    const paths = SIDES.flatMap((direction) => {
      const view = this.lists[direction].getBoundingClientRect();
      return [...this.lists[direction].querySelectorAll('button')].flatMap((node) => {
        const box = node.getBoundingClientRect();
        const middle = (box.top + box.bottom) / 2;
        if (middle < view.top || middle > view.bottom) return [];
        const y = middle - origin.top;
        const [left, y0, right, y1] =
          direction === 'incoming' ? [box.right, y, centre.left, hub] : [centre.right, hub, box.left, y];
        const [x0, x1] = [left - origin.left, right - origin.left - 1];
        const bend = (x0 + x1 - 5) / 2;
        return [
          svgPath(`M${x0} ${y0}C${bend} ${y0} ${bend} ${y1} ${x1 - 5} ${y1}`, node.className.replace('node', 'line')),
          svgPath(`M${x1} ${y1}l-6 -3v6z`, 'arrow'),
        ];
      });
    });
    this.lines.replaceChildren(...paths);
  }
}

function svgPath(shape: string, className: string): SVGPathElement {
  const path = document.createElementNS(SVG, 'path');
  path.setAttribute('d', shape);
  path.setAttribute('class', className);
  return path;
}
