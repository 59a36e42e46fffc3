import { color, plain } from '../../toolkit/terminal';
import type { Finding } from './finding';

/** A finding with its evidence, starting with `file:line` so that terminals link it. */
export function renderFinding(file: string, { line, detector, tier, reason, evidence }: Finding): string {
  const heading = `${color.bold(plain(`${file}:${line}`))}  ${tier === 'failure' ? color.red(detector) : color.yellow(`${detector} (${tier})`)}`;
  const notes = evidence.map((place) => color.dim(plain(`    ${place.file}:${place.line}  ${place.note}`)));
  return [heading, `  ${plain(reason)}`, ...notes].join('\n');
}
