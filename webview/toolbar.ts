import { button, element, refill } from './dom';
import type { Lens } from './items';
import type { Choices, Metric } from './messages';

export interface ToolbarActions {
  zoomTo(id: string): void;
  choose(choices: Partial<Choices>): void;
  narrow(lens: Partial<Omit<Lens, 'metric'>>): void;
}

const METRICS: [Metric, label: string, meaning: string][] = [
  ['density', 'Density', 'Colour by structural risk per line'],
  ['priority', 'Priority', 'Colour by structural risk together with git history'],
];

/** The path to the zoomed folder, the filter and the switches. */
export class Toolbar {
  readonly filter = element('input', {
    type: 'search',
    placeholder: 'Filter by path',
    'aria-label': 'Filter by path',
    'aria-keyshortcuts': '/',
    title: 'Every word must be in the path. Put a minus before a word to leave it out.',
    spellcheck: 'false',
  });
  private readonly trail = element('nav', { class: 'trail', 'aria-label': 'Zoom' });
  private readonly switches = element('div', 'switches');
  readonly element = element('header', 'toolbar', this.trail, element('div', 'controls', this.filter, this.switches));

  constructor(private readonly actions: ToolbarActions) {
    this.filter.addEventListener('input', () => actions.narrow({ filter: this.filter.value }));
  }

  show(trail: { id: string; name: string }[], { metric, filter, onlyFindings }: Lens, includeTests: boolean): void {
    const { actions } = this;
    if (this.filter.value !== filter) this.filter.value = filter;
    refill(
      this.trail,
      ...trail.map(({ id, name }, at) =>
        button(
          { 'data-key': id, 'aria-current': at === trail.length - 1 ? 'location' : 'false' },
          () => actions.zoomTo(id),
          name,
        ),
      ),
    );
    const toggle = (label: string, title: string, on: boolean, flip: () => void): HTMLElement =>
      button({ class: 'toggle', 'data-key': label, title, 'aria-pressed': String(on) }, flip, label);
    refill(
      this.switches,
      element(
        'div',
        { class: 'segments', role: 'group', 'aria-label': 'Colour by' },
        ...METRICS.map(([name, label, meaning]) =>
          toggle(label, meaning, name === metric, () => actions.choose({ metric: name })),
        ),
      ),
      toggle('Findings', 'Show only code that has findings', onlyFindings, () =>
        actions.narrow({ onlyFindings: !onlyFindings }),
      ),
      toggle('Tests', 'Include tests, fixtures and examples', includeTests, () =>
        actions.choose({ includeTests: !includeTests }),
      ),
    );
  }
}
