import type { Neighbourhood, Subject } from '../engine/features/map/model';
import { scoreBadge, whereabouts } from './badges';
import { arrowKeys, button, element, refill } from './dom';
import { figuresOf, reasonsOf } from './hover-card';
import type { Item } from './items';
import { NeighbourGraph, type GraphActions } from './neighbour-graph';
import type { Scale } from './palette';
import { baseName } from './wording';

export interface SelectionActions extends GraphActions {
  openCode(subject: Subject): void;
  zoomIn(item: Item): void;
  deselect(): void;
}

export interface Selection {
  subject: Subject;
  /** Absent for code that has no tile, such as a test while tests are hidden. */
  item?: Item;
  neighbourhood?: Neighbourhood;
  failure?: string;
}

const MAX_FINDINGS = 100;

/** The selected file or function: its figures, its findings and its neighbourhood. */
export class SelectionPane {
  private readonly header = element('header');
  private readonly findings = element('ul', { class: 'findings', 'aria-label': 'Findings' });
  private readonly notes = element('p', 'notes');
  private readonly graph: NeighbourGraph;
  readonly element = element('section', { class: 'selection', 'aria-label': 'Selection', hidden: '' });

  constructor(private readonly actions: SelectionActions) {
    this.graph = new NeighbourGraph(actions);
    this.element.append(this.header, this.findings, this.graph.element, this.notes);
    arrowKeys(this.findings);
  }

  show(selection: Selection | undefined, scale: Scale): void {
    this.element.hidden = !selection;
    if (!selection) return;
    const { subject, item, neighbourhood, failure } = selection;
    const hadFocus = document.hasFocus() && this.element.contains(document.activeElement);
    this.showHeader(selection, scale);
    this.showFindings(subject, item);
    this.graph.element.hidden = failure !== undefined;
    this.graph.show(subject, neighbourhood, scale);
    const notes = [item?.problem, failure, ...(neighbourhood?.notes ?? [])].filter(Boolean);
    this.notes.textContent = this.notes.title = notes.join(' ');
    // The neighbour that was activated is gone once it becomes the centre.
    if (hadFocus && !this.element.contains(document.activeElement)) this.header.querySelector('button')?.focus();
  }

  private showHeader({ subject, item }: Selection, scale: Scale): void {
    const { actions } = this;
    const location = item?.location ?? (subject.line ? `${subject.path}:${subject.line}` : subject.path);
    const summary = item ? [figuresOf(item, scale.metric), ...reasonsOf(item)].join(' · ') : '';
    refill(
      this.header,
      element(
        'div',
        'heading',
        item && scoreBadge(item, scale),
        element('h2', 'name', subject.symbol ?? baseName(subject.path)),
        whereabouts(location),
        button({ class: 'link', 'data-key': 'open' }, () => actions.openCode(subject), 'Open'),
        item?.kind === 'file' && button({ class: 'link', 'data-key': 'zoom' }, () => actions.zoomIn(item), 'Functions'),
        button(
          { class: 'close', 'data-key': 'close', 'aria-label': 'Close', title: 'Close (Escape)' },
          () => actions.deselect(),
          '×',
        ),
      ),
      summary && element('div', { class: 'summary', title: summary }, summary),
    );
  }

  private showFindings(subject: Subject, item: Item | undefined): void {
    const findings = item?.findings ?? [];
    const rows = findings.slice(0, MAX_FINDINGS).map(({ line, reason, source }, at) =>
      button(
        {
          class: 'row',
          'data-key': `${line} ${source}`,
          tabindex: at === 0 ? '0' : '-1',
          title: `${reason} (${source})`,
        },
        () => this.actions.openCode({ ...subject, line }),
        element('span', 'mark dot'),
        element('strong', {}, `Line ${line}`),
        element('span', 'reason', reason),
        element('span', 'kind', source),
      ),
    );
    const more = findings.length - rows.length;
    refill(
      this.findings,
      ...rows.map((row) => element('li', {}, row)),
      more > 0 && element('li', 'quiet', `and ${more} more`),
    );
  }
}
