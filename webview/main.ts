import type { Subject } from '../engine/features/map/model';
import { button, element, refill } from './dom';
import { Footer } from './footer';
import { onMessage, send, type Position } from './host';
import type { Item } from './items';
import { MapState } from './map-state';
import type { Choices } from './messages';
import { noticeFor } from './notice';
import { onThemeChange, readPalette, type Scale } from './palette';
import { ReadingList } from './reading-list';
import { SelectionPane } from './selection-pane';
import { Toolbar } from './toolbar';
import { Treemap } from './treemap';
import { count } from './wording';
import './styles/theme.css';
import './styles/page.css';
import './styles/parts.css';
import './styles/selection.css';

const state = new MapState();
let scale: Scale = { palette: readPalette(), levels: [], metric: 'density' };
let tilesAreStale = true;
let frame: number | undefined;
/** A click is lost if its button is replaced between the press and the release. */
let buttonIsHeld = false;
let announcedView: string | undefined;

/** Any number of changes cost one drawing a frame. A change of selection leaves the tiles alone. */
function redraw(tiles = true): void {
  tilesAreStale ||= tiles;
  frame ??= requestAnimationFrame(() => {
    frame = undefined;
    if (buttonIsHeld) return redraw(false);
    if (tilesAreStale) drawTiles();
    tilesAreStale = false;
    drawSelection();
  });
}

function move(change: Partial<Position>): void {
  const { zoom } = state.position;
  state.move(change);
  redraw(zoom !== state.position.zoom || 'filter' in change || 'onlyFindings' in change);
}

function choose(change: Partial<Choices>): void {
  state.choices = { ...state.choices, ...change };
  send({ type: 'choose', choices: state.choices });
  redraw();
}

const announce = (text: string): void => void (announcer.textContent = text);
const openCode = (subject: Subject): void => send({ type: 'open', subject });
const zoomOut = (): void => move({ zoom: state.project.above(state.position.zoom) });

function zoomIn({ kind, id }: Item): void {
  if (kind === 'folder' || kind === 'file') move({ zoom: id });
}

function select({ subject, name }: Item): void {
  if (!subject) return;
  move({ selected: subject });
  announce(`${name} selected. Its neighbourhood follows the map.`);
}

function open(item: Item): void {
  select(item);
  if (item.subject) openCode(item.subject);
}

function deselect(): void {
  if (pane.element.contains(document.activeElement)) treemap.element.focus();
  move({ selected: undefined });
}

const announcer = element('div', { class: 'unseen', role: 'status' });
const notice = element('div', { class: 'notice', role: 'status' });
const toolbar = new Toolbar({ zoomTo: (zoom) => move({ zoom }), choose, narrow: move });
const treemap = new Treemap({ zoomIn, zoomOut, select, open, announce });
const list = new ReadingList({ open, point: (id) => treemap.point(id) });
const footer = new Footer(openCode);
const pane = new SelectionPane({
  openCode,
  zoomIn,
  deselect,
  itemOf: (subject) => state.itemOf(subject),
  pointAt: (subject) => treemap.point(state.tileOf(subject)),
  visit(subject) {
    move({ selected: subject, zoom: state.zoomFor(subject) });
    openCode(subject);
  },
});

const NOTICE_ACTIONS = {
  retry: ['Try Again', (): void => (state.start(), redraw())],
  clear: ['Clear Filters', (): void => move({ filter: '', onlyFindings: false })],
  includeTests: ['Include Tests', (): void => choose({ includeTests: true })],
} as const;

function drawNotice(top: Item | undefined): void {
  const { text, action } = noticeFor(state, top) ?? {};
  const [label, act] = action ? NOTICE_ACTIONS[action] : [];
  if (text === undefined && notice.contains(document.activeElement)) treemap.element.focus();
  notice.hidden = text === undefined;
  refill(notice, element('p', {}, text), act && button({ class: 'primary', 'data-key': 'act' }, act, label));
}

function drawTiles(): void {
  const { project, position, choices } = state;
  const trail = project.summary ? project.trail(position.zoom) : [];
  toolbar.show(
    trail.map((id) => ({ id, name: project.nameOf(id) })),
    state.lens,
    choices.includeTests,
  );
  if (!project.summary) return drawNotice(undefined);
  const { top, metric } = state.view();
  scale = { ...scale, metric, levels: project.summary.levels };
  const picture = { top, scale };
  const view = [position.zoom, position.filter, position.onlyFindings].join('\n');
  if (view !== announcedView && top.kind === 'folder') announce(`${top.name}: ${count(top.leaves, 'file')}`);
  announcedView = view;
  footer.show(picture, project, choices.metric);
  list.show(picture);
  drawNotice(top);
  treemap.show(picture);
}

function drawSelection(): void {
  const tile = state.tileOf(state.position.selected);
  pane.show(state.project.summary && state.selection(), scale);
  treemap.select(tile);
  list.select(tile);
}

onMessage((message) => {
  if (message.type === 'progress') return footer.showActivity(message.text);
  state.receive(message);
  redraw(!('topic' in message) || message.topic !== 'neighbourhood');
});

onThemeChange(() => {
  scale = { ...scale, palette: readPalette() };
  redraw();
});

document.addEventListener('pointerdown', ({ target }) => {
  buttonIsHeld = target instanceof Element && target.closest('button') !== null;
});
for (const release of ['pointerup', 'pointercancel', 'contextmenu', 'blur'])
  window.addEventListener(release, () => (buttonIsHeld = false));

document.addEventListener('keydown', (event) => {
  const typing = event.target === toolbar.filter;
  if (event.key === '/' && !typing && !event.ctrlKey && !event.metaKey) toolbar.filter.focus();
  else if (event.key === 'Enter' && typing) treemap.element.focus();
  else if (event.key !== 'Escape') return;
  else if (footer.gaps.open) footer.gaps.open = false;
  else if (typing) move({ filter: '' });
  else if (state.position.selected) deselect();
  else zoomOut();
  event.preventDefault();
});

document.body.append(
  toolbar.element,
  element('main', {}, element('div', 'stage', treemap.element, notice), pane.element, list.element),
  footer.element,
  treemap.card.element,
  announcer,
);
state.start();
redraw();
