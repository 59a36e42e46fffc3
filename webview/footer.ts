import type { Subject } from '../engine/features/map/model';
import { button, element, refill } from './dom';
import type { Metric } from './messages';
import { shadeOf } from './palette';
import type { Project } from './project';
import type { Picture } from './treemap';
import { count, METRIC_NAMES, number, score } from './wording';

const MAX_LISTED = 100;

/** The legend, the totals, and what the map does not show. */
export class Footer {
  private readonly legend = element('div', { class: 'legend', role: 'group', 'aria-label': 'Legend' });
  private readonly totals = element('span', 'totals');
  private readonly activity = element('span', 'activity');
  private readonly gapsTitle = element('summary');
  private readonly gapsBody = element('div', 'popover');
  readonly gaps = element('details', { class: 'gaps', hidden: '' }, this.gapsTitle, this.gapsBody);
  readonly element = element(
    'footer',
    {},
    this.legend,
    element('div', 'status', this.activity, this.totals, this.gaps),
  );

  constructor(private readonly openCode: (subject: Subject) => void) {
    document.addEventListener('pointerdown', ({ target }) => {
      if (target instanceof Node && !this.gaps.contains(target)) this.gaps.open = false;
    });
  }

  /** What is still being worked out; empty when nothing is. */
  showActivity(text: string): void {
    this.activity.textContent = text;
  }

  show({ top, scale }: Picture, project: Project, chosen: Metric): void {
    const levels = scale.levels.toReversed().map(({ word, from }) => {
      const swatch = element('span', 'swatch');
      swatch.style.background = shadeOf(scale, from + 0.1).fill;
      return element('span', { title: `From ${score(from)}` }, swatch, word);
    });
    refill(
      this.legend,
      element('span', {}, 'Area: lines'),
      element('span', {}, `${METRIC_NAMES[scale.metric]}:`),
      ...levels,
      element('span', {}, element('span', 'mark dot'), 'Findings'),
      element('span', {}, element('span', 'swatch striped'), 'Not analysed'),
    );
    const files = top.kind === 'folder' ? [count(top.leaves, 'file')] : [];
    // No count is given before the search has ended: a zero would read as a clean result.
    const findings = project.summary?.complete ? [count(top.findingCount, 'finding')] : ['looking for findings…'];
    this.totals.textContent = [...files, count(top.lines, 'line'), ...findings].join(' · ');
    this.showGaps(project, chosen);
  }

  private showGaps(project: Project, chosen: Metric): void {
    const { leftOut = [], warnings = [], historyGaps = [] } = project.summary ?? {};
    const troubled = [...project.files.values()].filter(({ problem }) => problem);
    const history = chosen === 'priority' ? historyGaps : [];
    const alerts = [
      troubled.length > 0 && `${number(troubled.length)} not analysed`,
      warnings.length > 0 && count(warnings.length, 'warning'),
      history.length > 0 && 'History is incomplete',
    ].filter(Boolean);
    this.gaps.hidden = alerts.length + leftOut.length === 0;
    this.gaps.classList.toggle('alert', alerts.length > 0);
    this.gapsTitle.textContent = alerts.join(' · ') || 'Left out';
    const section = (title: string, rows: (Node | string)[]): HTMLElement | undefined =>
      rows.length === 0
        ? undefined
        : element(
            'section',
            {},
            element('h3', {}, title),
            element('ul', {}, ...rows.map((row) => element('li', {}, row))),
          );
    const files = troubled.slice(0, MAX_LISTED).map(({ id, problem }) => {
      const link = button(
        { class: 'link', 'data-key': id },
        () => this.openCode(project.placeOf(id)),
        project.pathOf(id),
      );
      return element('span', {}, link, ` ${problem}`);
    });
    const more = troubled.length - files.length;
    refill(
      this.gapsBody,
      section('Not analysed', more > 0 ? [...files, `and ${number(more)} more`] : files),
      section('Warnings', warnings),
      section('Git history', history),
      section('Left out on purpose', leftOut),
    );
  }
}
