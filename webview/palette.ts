import type { ProjectSummary } from '../engine/features/map/model';
import type { Metric } from './messages';

export interface Shade {
  fill: string;
  /** Black or white, whichever reads better on `fill`. */
  ink: string;
}

/** The theme's colours as a canvas needs them. They are defined in styles/theme.css. */
export interface Palette {
  /** For each level of score, highest first: the gutter's colour for it, from weak to full. */
  shades: Shade[][];
  background: string;
  foreground: string;
  folder: string;
  frame: string;
  /** For a tile that has no score. */
  neutral: string;
  quiet: string;
  mark: string;
  markInk: string;
  /** Only high-contrast themes have one. */
  outline?: string;
  font: string;
}

const STEPS = 6;

/** The relative luminance at which black and white give the same contrast. */
const EVEN_CONTRAST = 0.179;

function luminance(colour: number[]): number {
  const [red = 0, green = 0, blue = 0] = colour.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** `colour` is a CSS colour, then the weakest and the fullest share of it. A canvas reads every notation that a theme may use. */
function shadesOf(background: string, colour: string): Shade[] {
  const [, css = '', least = 1, most = 1] = /^(.*) ([\d.]+) ([\d.]+)$/.exec(colour) ?? [];
  const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!pen) return [];
  return Array.from({ length: STEPS + 1 }, (_, step) => {
    const share = Number(least) + ((Number(most) - Number(least)) * step) / STEPS;
    Object.assign(pen, { globalAlpha: 1, fillStyle: background }).fillRect(0, 0, 1, 1);
    Object.assign(pen, { globalAlpha: share, fillStyle: css }).fillRect(0, 0, 1, 1);
    const mixed = [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    return { fill: `rgb(${mixed.join(' ')})`, ink: luminance(mixed) > EVEN_CONTRAST ? '#000' : '#fff' };
  });
}

export function readPalette(): Palette {
  const style = getComputedStyle(document.body);
  const read = (name: string): string => style.getPropertyValue(`--map-${name}`).trim();
  return {
    shades: ['severe', 'high', 'moderate', 'low'].map((level) => shadesOf(read('background'), read(level))),
    background: read('background'),
    foreground: style.color,
    folder: read('folder'),
    frame: read('frame'),
    neutral: read('neutral'),
    quiet: read('quiet'),
    mark: read('mark'),
    markInk: read('mark-ink'),
    outline: read('outline') || undefined,
    font: style.fontFamily,
  };
}

/** The colours of scores. */
export interface Scale {
  palette: Palette;
  levels: ProjectSummary['levels'];
  metric: Metric;
}

/** The level of a score as it is shown, with two decimals. -1 for no score. */
export const levelOf = ({ levels }: Scale, score = NaN): number =>
  levels.findIndex(({ from }) => Math.round(score * 100) / 100 >= from);

export function shadeOf(scale: Scale, score = NaN): Shade {
  const { palette, levels } = scale;
  const level = levelOf(scale, score);
  const [from = 0, to = 0.9] = [levels[level]?.from, levels[level - 1]?.from];
  const shade = palette.shades[level]?.[Math.round(Math.max(0, Math.min(1, (score - from) / (to - from))) * STEPS)];
  return shade ?? { fill: palette.neutral, ink: palette.foreground };
}

/** The editor changes the theme by rewriting the root's variables and the body's class. */
export function onThemeChange(changed: () => void): void {
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { attributeFilter: ['style'] });
  observer.observe(document.body, { attributeFilter: ['class'] });
}
