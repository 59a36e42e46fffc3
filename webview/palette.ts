import type { Metric } from './messages';

type Rgb = [red: number, green: number, blue: number];

export interface Shade {
  fill: string;
  /** Black or white, whichever reads better on `fill`. */
  ink: string;
}

/** The theme's colours as a canvas needs them. They are defined in styles/theme.css. */
export interface Palette {
  /** From the lowest score to the top of the scale. Lightness moves one way only, so the order survives without colour. */
  shades: Shade[];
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

const STEPS = 48;

/** Long files crowd the top of the priority scale, and on a straight one they would all have the same colour. */
const CURVES: Record<Metric, number> = { density: 1, priority: 2.5 };

/** The relative luminance at which black and white give the same contrast. */
const EVEN_CONTRAST = 0.179;

const parseHex = (hex: string): Rgb => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)) as Rgb;

function luminance(colour: Rgb): number {
  const [red = 0, green = 0, blue = 0] = colour.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function shadeAlong(stops: Rgb[], share: number): Shade {
  const at = share * (stops.length - 1);
  const from = stops[Math.floor(at)] ?? [0, 0, 0];
  const to = stops[Math.ceil(at)] ?? from;
  const colour = from.map((value, channel) => Math.round(value + ((to[channel] ?? 0) - value) * (at % 1))) as Rgb;
  return { fill: `rgb(${colour.join(' ')})`, ink: luminance(colour) > EVEN_CONTRAST ? '#000' : '#fff' };
}

export function readPalette(): Palette {
  const style = getComputedStyle(document.body);
  const read = (name: string): string => style.getPropertyValue(`--map-${name}`).trim();
  const stops = read('ramp').split(/,\s*/).map(parseHex);
  return {
    shades: Array.from({ length: STEPS + 1 }, (_, step) => shadeAlong(stops, step / STEPS)),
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

/** The colours of scores on a scale from 0 to `ceiling`. */
export interface Scale {
  palette: Palette;
  ceiling: number;
  metric: Metric;
}

/** Scores saturate well below 1, so the scale ends at the highest there is, but never so low that calm code looks hot. */
export function ceilingOf(scores: (number | undefined)[]): number {
  const highest = scores.reduce((most: number, score) => Math.max(most, score ?? 0), 0.7);
  return Math.ceil(highest * 20 - 1e-9) / 20;
}

export function shadeOf({ palette, ceiling, metric }: Scale, score: number | undefined): Shade {
  const shade = palette.shades[Math.round(Math.min(1, (score ?? NaN) / ceiling) ** CURVES[metric] * STEPS)];
  return shade ?? { fill: palette.neutral, ink: palette.foreground };
}

/** The editor changes the theme by rewriting the root's variables and the body's class. */
export function onThemeChange(changed: () => void): void {
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { attributeFilter: ['style'] });
  observer.observe(document.body, { attributeFilter: ['class'] });
}
