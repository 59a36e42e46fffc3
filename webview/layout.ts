import { hierarchy, treemap, treemapSquarify, type HierarchyRectangularNode } from 'd3-hierarchy';
import type { Item } from './items';

export type Tile = HierarchyRectangularNode<Item>;

export const HEADER_HEIGHT = 19;

/** Wider than tall, so that names fit. */
const TILE_RATIO = 1.25;

export const widthOf = (tile: Tile): number => tile.x1 - tile.x0;
export const heightOf = (tile: Tile): number => tile.y1 - tile.y0;

/** Headers and frames take area from the files inside, so only a group with room to spare gets them. */
export const hasHeader = (tile: Tile): boolean =>
  tile.depth > 0 && widthOf(tile) >= 56 && heightOf(tile) >= (tile.depth === 1 ? 56 : 96);

const frameOf = (tile: Tile): number => (hasHeader(tile) ? 3 : 0);

function gapIn(tile: Tile): number {
  if (tile.depth === 0 && tile.children?.some(({ children }) => children)) return tile.children.length > 200 ? 1 : 3;
  return (widthOf(tile) * heightOf(tile)) / (tile.children?.length ?? 1) > 60 ? 1 : 0;
}

export function layOut(top: Item, width: number, height: number): Tile {
  const tiling = treemap<Item>()
    .tile(treemapSquarify.ratio(TILE_RATIO))
    .size([width, height])
    .paddingOuter(frameOf)
    .paddingTop((tile) => (hasHeader(tile) ? HEADER_HEIGHT : 0))
    .paddingInner(gapIn);
  // A gap can push a sliver past the edge, where its mark would be lost.
  return tiling(hierarchy(top).sum((item) => (item.children ? 0 : item.weight))).each((tile) => {
    [tile.x0, tile.x1] = [Math.min(tile.x0, width - 1), Math.min(tile.x1, width)];
    [tile.y0, tile.y1] = [Math.min(tile.y0, height - 1), Math.min(tile.y1, height)];
  });
}

/** The innermost tile at a point: a file, or a folder where the point is on its header or frame. */
export function tileAt(tile: Tile, x: number, y: number): Tile {
  // A pixel of slack keeps the gap between two files from counting as their folder.
  const inner = tile.children?.find(({ x0, x1, y0, y1 }) => x >= x0 && x < x1 + 1 && y >= y0 && y < y1 + 1);
  return inner ? tileAt(inner, x, y) : tile;
}

export const DIRECTIONS: Record<string, readonly [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The nearest tile in a direction, preferring one that is straight ahead. */
export function tileToward(from: Tile, tiles: Tile[], [dx, dy]: readonly [number, number]): Tile | undefined {
  let best: { tile: Tile; cost: number } | undefined;
  for (const tile of tiles) {
    const [right, left, below, above] = [tile.x0 - from.x1, from.x0 - tile.x1, tile.y0 - from.y1, from.y0 - tile.y1];
    const ahead = dx > 0 ? right : dx < 0 ? left : dy > 0 ? below : above;
    if (tile === from || ahead < -0.5) continue;
    const aside = Math.max(0, 4 + (dx === 0 ? Math.max(left, right) : Math.max(above, below)));
    const offset = Math.abs(dx === 0 ? tile.x0 - from.x0 : tile.y0 - from.y0);
    const cost = ahead + aside * 4 + offset / 100;
    if (!best || cost < best.cost) best = { tile, cost };
  }
  return best?.tile;
}
