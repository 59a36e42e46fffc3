import { hasHeader, HEADER_HEIGHT, heightOf, widthOf, type Tile } from './layout';
import { shadeOf, type Palette, type Scale } from './palette';
import { score } from './wording';

type Pen = CanvasRenderingContext2D;

const MIN_LABEL = { width: 30, height: 16 };
const MARK_RADIUS = 7;

/** `devicePixelRatio` as of this painting. Reading it for every tile took a sixth of the time. */
let pixelRatio = 1;

/** To whole device pixels, so that edges are sharp at any zoom. */
const snap = (value: number): number => Math.round(value * pixelRatio) / pixelRatio;

function box(pen: Pen, tile: Tile, radius: number): void {
  const [x, y] = [snap(tile.x0), snap(tile.y0)];
  const [width, height] = [snap(tile.x1) - x, snap(tile.y1) - y];
  if (width < 14 || height < 14) return pen.fillRect(x, y, width, height);
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

function outline(pen: Pen, tile: Tile, colour: string, radius: number): void {
  if (widthOf(tile) < 6 || heightOf(tile) < 6) return;
  pen.strokeStyle = colour;
  const [x, y] = [Math.round(tile.x0), Math.round(tile.y0)];
  pen.beginPath();
  pen.roundRect(x + 0.5, y + 0.5, Math.round(tile.x1) - x - 1, Math.round(tile.y1) - y - 1, radius);
  pen.stroke();
}

/** Empty where too little of the text would be left to mean anything. */
function fitted(pen: Pen, text: string, room: number): string {
  const { width } = pen.measureText(text);
  if (width <= room) return text;
  for (let length = Math.floor((text.length * room) / width); length >= 3; length--) {
    const cut = `${text.slice(0, length)}…`;
    if (pen.measureText(cut).width <= room) return cut;
  }
  return '';
}

function stripes(pen: Pen, colour: string): CanvasPattern | string {
  const cell = new OffscreenCanvas(6, 6);
  const cellPen = cell.getContext('2d');
  if (!cellPen) return colour;
  cellPen.fillStyle = colour;
  for (let at = 0; at < 6; at++) cellPen.fillRect(at, 5 - at, 1, 1);
  return pen.createPattern(cell, 'repeat') ?? colour;
}

function paintGroup(pen: Pen, tile: Tile, palette: Palette): void {
  // The tint is see-through, and would build up in nested folders.
  for (const fill of [palette.background, palette.folder]) {
    pen.fillStyle = fill;
    box(pen, tile, 4);
  }
  outline(pen, tile, palette.outline ?? palette.frame, 4);
  pen.font = `${tile.depth === 1 ? 600 : 400} 11px ${palette.font}`;
  pen.fillStyle = palette.foreground;
  pen.fillText(fitted(pen, tile.data.name, widthOf(tile) - 10), tile.x0 + 6, tile.y0 + HEADER_HEIGHT / 2 + 1);
}

/** A name on as many lines as it needs and may have, broken between its words. */
function wrapped(pen: Pen, name: string, room: number, maxLines: number): string[] {
  const lines: string[] = [];
  let line = '';
  for (const word of name.split(/(?<=[a-z\d])(?=[A-Z])|(?<=[-_ ])|(?=\.)/)) {
    const breaks = line !== '' && lines.length + 1 < maxLines && pen.measureText(line + word).width > room;
    if (breaks) lines.push(line);
    line = breaks ? word : line + word;
  }
  const cut = [...lines, line].map((text) => fitted(pen, text, room));
  // Lines after one that was cut would read as another name.
  const firstCut = cut.findIndex((text) => text === '' || text.endsWith('…'));
  return (firstCut < 0 ? cut : cut.slice(0, firstCut + 1)).filter(Boolean);
}

function paintLabel(pen: Pen, tile: Tile, scale: Scale): void {
  const { data: item, parent } = tile;
  const large = widthOf(tile) >= 130 && heightOf(tile) >= 60;
  const [inset, lineHeight] = large ? [8, 17] : [4, 13];
  const room = widthOf(tile) - inset - 2;
  const roomForName = room - (item.findingCount > 0 ? MARK_RADIUS * 2 + 4 : 0);
  const maxLines = Math.max(1, Math.floor((heightOf(tile) - inset - 1) / lineHeight));
  let y = tile.y0 + Math.min(inset + 7, heightOf(tile) / 2 + 0.5);
  pen.fillStyle = shadeOf(scale, item.score).ink;
  pen.font = `${large ? '500 13px' : '11px'} ${scale.palette.font}`;
  let { name } = item;
  if (parent?.data.kind === 'owner' && hasHeader(parent)) name = name.slice(parent.data.name.length + 1);
  if (item.kind === 'file' && pen.measureText(name).width > roomForName) name = name.replace(/\.\w+$/, '');
  const lines = wrapped(pen, name, roomForName, Math.min(3, Math.max(1, maxLines - 1)));
  for (const line of lines) {
    pen.fillText(line, tile.x0 + inset, y);
    y += lineHeight;
  }
  if (lines.length >= maxLines || (lines.length === 0 && item.findingCount > 0)) return;
  pen.font = `${large ? 11 : 10}px ${scale.palette.font}`;
  const value = item.score === undefined ? item.problem && 'not analysed' : score(item.score);
  const detail = [value, item.test && room > 50 && 'test'].filter(Boolean).join(' · ');
  pen.fillText(fitted(pen, detail, room), tile.x0 + inset, y);
}

/** A mark may be larger than its tile: a finding in a tiny file must still be seen. */
function paintMark(pen: Pen, tile: Tile, palette: Palette): void {
  const numbered = widthOf(tile) >= 22 && heightOf(tile) >= 18;
  const x = numbered ? tile.x1 - MARK_RADIUS - 3 : (tile.x0 + tile.x1) / 2;
  const y = numbered ? tile.y0 + Math.min(MARK_RADIUS + 3, heightOf(tile) / 2) : (tile.y0 + tile.y1) / 2;
  pen.beginPath();
  pen.arc(x, y, numbered ? MARK_RADIUS : 3, 0, Math.PI * 2);
  pen.stroke();
  pen.fillStyle = palette.mark;
  pen.fill();
  if (!numbered) return;
  pen.fillStyle = palette.markInk;
  pen.fillText(tile.data.findingCount > 9 ? '9+' : String(tile.data.findingCount), x, y + 0.5);
}

/** One canvas and not an element for each file, which would be slow to lay out for ten thousand. */
export function paint(canvas: HTMLCanvasElement, top: Tile, scale: Scale): void {
  const { palette } = scale;
  pixelRatio = devicePixelRatio;
  canvas.width = Math.round(top.x1 * pixelRatio);
  canvas.height = Math.round(top.y1 * pixelRatio);
  const pen = canvas.getContext('2d');
  if (!pen) return;
  pen.scale(pixelRatio, pixelRatio);
  pen.textBaseline = 'middle';
  const striped = stripes(pen, palette.quiet);
  const marked: Tile[] = [];
  top.eachBefore((tile) => {
    const item = tile.data;
    if (item.children) return hasHeader(tile) ? paintGroup(pen, tile, palette) : undefined;
    pen.fillStyle = shadeOf(scale, item.score).fill;
    box(pen, tile, 2);
    if (item.problem) {
      pen.fillStyle = striped;
      pen.globalAlpha = 0.4;
      box(pen, tile, 2);
      pen.globalAlpha = 1;
    }
    if (palette.outline) outline(pen, tile, palette.quiet, 0);
    if (widthOf(tile) >= MIN_LABEL.width && heightOf(tile) >= MIN_LABEL.height) paintLabel(pen, tile, scale);
    if (item.findingCount > 0) marked.push(tile);
  });
  pen.font = `700 10px ${palette.font}`;
  pen.textAlign = 'center';
  pen.strokeStyle = palette.background;
  pen.lineWidth = 3;
  for (const tile of marked) paintMark(pen, tile, palette);
}
