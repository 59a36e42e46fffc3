import { element } from './dom';
import { HoverCard } from './hover-card';
import { byScore, spoken, type Item } from './items';
import { DIRECTIONS, heightOf, layOut, tileAt, tileToward, widthOf, type Tile } from './layout';
import { paint } from './paint';
import type { Scale } from './palette';

export interface TreemapActions {
  zoomIn(item: Item): void;
  zoomOut(): void;
  select(item: Item): void;
  open(item: Item): void;
  announce(text: string): void;
}

export interface Picture {
  top: Item;
  scale: Scale;
}

/** Opening code resizes the map, so a click waits this long to see whether it is half of a double click. */
const DOUBLE_CLICK_MS = 230;
/** One turn of a wheel, or one swipe, sends many events and means one step. */
const WHEEL_REST_MS = 220;
const ZOOM_MS = 200;

const KEYS =
  'Arrow keys move between tiles, and Page Down and Page Up go through them by risk. Enter opens, Space selects, ' +
  'plus zooms in and Backspace zooms out.';

/** The tiles, and what pointer and keys do on them. */
export class Treemap {
  private readonly canvas = element('canvas', { 'aria-hidden': 'true' });
  private readonly rings = { pointed: element('div', 'ring pointed'), selected: element('div', 'ring selected') };
  readonly card = new HoverCard();
  readonly element = element(
    'div',
    {
      class: 'treemap',
      tabindex: '0',
      role: 'application',
      'aria-roledescription': 'treemap',
      'aria-description': KEYS,
    },
    this.canvas,
    this.rings.pointed,
    this.rings.selected,
  );
  private picture?: Picture;
  private top?: Tile;
  private tiles = new Map<string, Tile>();
  private selected?: string;
  /** The tile that the keys act on. */
  private cursor?: string;
  private click?: { item: Item; timer?: number };
  private lastWheel = -Infinity;
  /** Where the pointer is, while it is over the map. */
  private pointer?: PointerEvent;
  private pointed?: string;

  constructor(private readonly actions: TreemapActions) {
    const map = this.element;
    new ResizeObserver(() => this.draw()).observe(map);
    map.addEventListener('pointermove', (event) => this.hover(event));
    map.addEventListener('pointerleave', () => this.hover(undefined));
    map.addEventListener('click', (event) => this.onClick(event));
    map.addEventListener('wheel', (event) => this.onWheel(event), { passive: true });
    map.addEventListener('keydown', (event) => this.onKey(event));
    map.addEventListener('focus', () => map.matches(':focus-visible') && this.moveCursor(this.cursorTile()));
    map.addEventListener('blur', () => this.hover(undefined));
  }

  show(picture: Picture): void {
    const [from, entered] = [this.picture?.top.id, this.tiles.get(picture.top.id)];
    const wasOnCursor = this.element.matches(':focus-visible') && !this.card.element.hidden;
    this.picture = picture;
    this.element.setAttribute('aria-label', `Risk map of ${picture.top.name}`);
    this.draw();
    const zoomed = from !== undefined && from !== picture.top.id;
    if (zoomed) {
      this.cursor = from;
      this.animate(entered, this.tiles.get(from));
    }
    if (wasOnCursor) this.moveCursor(this.cursorTile());
  }

  select(id: string | undefined): void {
    this.selected = id;
    this.ring(this.rings.selected, id);
  }

  /** Rings a tile that is being pointed at from elsewhere on the page. */
  point(id: string | undefined): void {
    this.pointed = id;
    this.ring(this.rings.pointed, id);
    this.card.hide();
  }

  private draw(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!this.picture || width === 0 || height === 0) return;
    this.top = layOut(this.picture.top, width, height);
    this.tiles = new Map();
    this.top.eachBefore((tile) => this.tiles.set(tile.data.id, tile));
    paint(this.canvas, this.top, this.picture.scale);
    this.select(this.selected);
    // The tiles may have moved under a pointer that has not.
    if (this.pointer) this.hover(this.pointer);
    else this.point(this.pointed);
  }

  /** The new picture grows out of the tile that was entered, or draws back from the one that was left. */
  private animate(entered: Tile | undefined, left: Tile | undefined): void {
    const tile = entered ?? left;
    const still =
      matchMedia('(prefers-reduced-motion: reduce)').matches || document.body.matches('.vscode-reduce-motion');
    if (!tile || !this.top || still) return;
    const [across, down] = [widthOf(tile) / this.top.x1, heightOf(tile) / this.top.y1];
    const inward = new DOMMatrix([across, 0, 0, down, tile.x0, tile.y0]);
    if (across * down < 1e-4) return;
    const start = { transform: String(entered ? inward : inward.inverse()), opacity: 0.4 };
    this.canvas.animate([start, { transform: 'none', opacity: 1 }], { duration: ZOOM_MS, easing: 'ease-out' });
  }

  private ring(ring: HTMLElement, id: string | undefined): void {
    const tile = id === undefined ? undefined : this.tiles.get(id);
    ring.hidden = !tile || tile.depth === 0;
    if (!tile) return;
    const [x, y] = [Math.round(tile.x0), Math.round(tile.y0)];
    ring.style.translate = `${x}px ${y}px`;
    ring.style.width = `${Math.round(tile.x1) - x}px`;
    ring.style.height = `${Math.round(tile.y1) - y}px`;
  }

  private tileUnder({ clientX, clientY }: MouseEvent): Tile | undefined {
    const { left, top } = this.element.getBoundingClientRect();
    const tile = this.top && tileAt(this.top, clientX - left, clientY - top);
    return tile?.depth === 0 ? undefined : tile;
  }

  private describe(tile: Tile | undefined, x: number, y: number): void {
    if (!tile || !this.picture) return this.point(undefined);
    this.ring(this.rings.pointed, tile.data.id);
    this.card.show(tile.data, this.picture.scale, x, y);
  }

  private hover(event: PointerEvent | undefined): void {
    this.pointer = event;
    if (event) this.describe(this.tileUnder(event), event.clientX, event.clientY);
    else this.point(undefined);
  }

  private onClick(event: MouseEvent): void {
    clearTimeout(this.click?.timer);
    if (event.detail > 1) {
      // The first click may have moved the tiles, so the second means the same one wherever it lands.
      if (event.detail === 2 && this.click?.item.kind === 'file') this.actions.zoomIn(this.click.item);
      else if (event.detail === 2 && this.click?.item.subject) this.actions.open(this.click.item);
      return;
    }
    // Once the code is open the pointer may be over it, and no event would say that it has left the map.
    this.hover(undefined);
    const item = this.tileUnder(event)?.data;
    this.click = item && { item };
    if (!this.click) return;
    const clicked = this.click.item;
    this.cursor = clicked.id;
    if (clicked.kind === 'file') this.click.timer = setTimeout(() => this.actions.open(clicked), DOUBLE_CLICK_MS);
    else this.activate(clicked);
  }

  private activate(item: Item): void {
    if (item.kind === 'folder') this.actions.zoomIn(item);
    else this.actions.open(item);
  }

  private onWheel(event: WheelEvent): void {
    if (Math.abs(event.deltaY) <= Math.abs(event.deltaX)) return;
    const rested = event.timeStamp - this.lastWheel > WHEEL_REST_MS;
    this.lastWheel = event.timeStamp;
    if (!rested) return;
    const outermost = this.tileUnder(event)?.ancestors().at(-2);
    if (event.deltaY > 0) this.actions.zoomOut();
    else if (outermost) this.actions.zoomIn(outermost.data);
  }

  /** What the keys move between, riskiest first: the entries of a folder, or all functions of a file. */
  private stops(): Tile[] {
    const tiles = (this.top?.children ?? []).flatMap((tile) => (tile.data.kind === 'owner' ? tile.leaves() : [tile]));
    return tiles.sort((a, b) => byScore(a.data, b.data));
  }

  private cursorTile(): Tile | undefined {
    const stops = this.stops();
    const around = this.tiles.get(this.cursor ?? '')?.ancestors() ?? [];
    return around.find((tile) => stops.includes(tile)) ?? stops[0];
  }

  private moveCursor(tile: Tile | undefined): void {
    if (!tile || !this.picture) return;
    const { left, top } = this.element.getBoundingClientRect();
    const stops = this.stops();
    this.cursor = tile.data.id;
    this.describe(tile, left + (tile.x0 + tile.x1) / 2, top + (tile.y0 + tile.y1) / 2);
    this.actions.announce(
      `${spoken(tile.data, this.picture.scale.metric)}, ${stops.indexOf(tile) + 1} of ${stops.length}`,
    );
  }

  private onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const tile = this.cursorTile();
    const stops = this.stops();
    const at = tile ? stops.indexOf(tile) : 0;
    const rank = { PageDown: at + 1, PageUp: at - 1, Home: 0, End: stops.length - 1 }[key];
    const direction = DIRECTIONS[key];
    if (key === 'Backspace' || key === '-') this.actions.zoomOut();
    else if (!tile) return;
    else if (direction) this.moveCursor(tileToward(tile, stops, direction) ?? tile);
    else if (rank !== undefined) this.moveCursor(stops[rank] ?? tile);
    else if (key === 'Enter') this.activate(tile.data);
    else if (key === ' ') this.actions.select(tile.data);
    else if (key === '+' || key === '=') this.actions.zoomIn(tile.data);
    else return;
    event.preventDefault();
  }
}
