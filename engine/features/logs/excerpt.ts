import type { Task } from '../../base/task';
import { feed, type LogSource } from './digest';
import { LineSplitter } from './read/lines';

const MAX_LINES = 500;
const MAX_SHOWN_LENGTH = 20_000;

/** Some lines of a log, compressed or not, numbered from `from`. Reading stops after them. */
export async function readLogLines(source: LogSource, from: number, to: number, task: Task): Promise<string[]> {
  const lines: string[] = [];
  const last = Math.min(to, from + MAX_LINES - 1);
  const splitter = new LineSplitter(
    (text, line) => {
      if (line >= from && line <= last)
        lines.push(text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text);
    },
    () => {},
  );
  await feed(source, splitter, task, () => splitter.count < last);
  return lines;
}
