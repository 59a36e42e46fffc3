import type { FileFunctions, Neighbourhood, Place, ProjectUpdate, Subject } from '../engine/features/map/model';
import { loadPosition, savePosition, send, type Position } from './host';
import { fileItem, folderTree, functionId, functionItems, functionTree, type Item, type Lens } from './items';
import type { Choices, Metric, ToPage, Topic } from './messages';
import { Project } from './project';
import type { Selection } from './selection-pane';
import { folderName } from './wording';

const samePlace = (a: Place | undefined, b: Place | undefined): boolean => a?.root === b?.root && a?.path === b?.path;

const sameSubject = (a: Subject | undefined, b: Subject | undefined): boolean =>
  samePlace(a, b) && a?.symbol === b?.symbol && a?.line === b?.line;

/** What the page knows and where the user is. It tells the extension what to keep current, and draws nothing. */
export class MapState {
  readonly project = new Project();
  position = loadPosition();
  choices: Choices = { metric: 'density', includeTests: false };
  failures: Partial<Record<Topic, string>> = {};
  private functions?: FileFunctions;
  private neighbourhood?: Neighbourhood;
  private watched: { file?: Place; subject?: Subject } = {};
  /** A request that came before the project did. */
  private toReveal?: string;

  /** Asks for everything afresh. */
  start(): void {
    this.failures = {};
    this.watched = {};
    send({ type: 'ready' });
    this.move({});
  }

  receive(message: Exclude<ToPage, { type: 'progress' }>): void {
    if (message.type === 'choices') this.choices = message.choices;
    else if (message.type === 'reveal') this.toReveal = message.id;
    else if (message.type === 'moved') {
      const { selected } = this.position;
      if (selected && sameSubject({ ...selected, line: message.subject.line }, message.subject))
        this.position.selected = message.subject;
    } else if (message.type === 'failed') this.failures[message.topic] = message.message;
    else {
      const data: unknown = JSON.parse(message.json);
      delete this.failures[message.topic];
      if (message.topic === 'project') this.project.apply(data as ProjectUpdate);
      else if (message.topic === 'functions') this.takeFunctions(data as FileFunctions);
      else this.neighbourhood = data as Neighbourhood;
    }
    if (!this.project.summary) return;
    this.move(this.toReveal ? this.positionOf(this.toReveal) : {});
    this.toReveal = undefined;
  }

  move(change: Partial<Position>): void {
    const { project } = this;
    this.position = { ...this.position, ...change };
    if (!project.summary) return;
    this.position.zoom = project.nearest(this.position.zoom);
    savePosition(this.position);
    const { zoom, selected: subject } = this.position;
    const file = project.files.has(zoom) ? project.placeOf(zoom) : undefined;
    if (!samePlace(file, this.watched.file)) {
      delete this.failures.functions;
      send({ type: 'watchFunctions', file });
    }
    if (!sameSubject(subject, this.watched.subject)) {
      delete this.failures.neighbourhood;
      send({ type: 'watchNeighbourhood', subject });
    }
    this.watched = { file, subject };
  }

  /** A change on disk may have moved the selected one. */
  private takeFunctions(functions: FileFunctions): void {
    this.functions = functions;
    const { selected } = this.position;
    if (selected?.symbol !== undefined) this.position.selected = this.itemOf(selected)?.subject ?? selected;
  }

  /** The score that is drawn, which is density for functions, and for files until their priorities arrive. */
  private get metric(): Metric {
    const { project, position, choices } = this;
    return project.summary?.complete && !project.files.has(position.zoom) ? choices.metric : 'density';
  }

  get lens(): Lens {
    return { ...this.position, metric: this.choices.metric };
  }

  /** The zoomed folder or file with all below it, and the score that it is coloured by. */
  view(): { top: Item; metric: Metric } {
    const { project, position } = this;
    const file = project.files.get(position.zoom);
    const functions = file && samePlace(this.functions, project.placeOf(file.id)) && this.functions?.functions;
    const { metric } = this;
    const lens = { ...this.lens, metric };
    if (!file) return { top: folderTree(project, position.zoom, lens), metric };
    const item = fileItem(project, file, metric);
    return { top: functions ? functionTree(item, functions, lens) : { ...item, children: [] }, metric };
  }

  /** The id of the tile that stands for a subject at this zoom. */
  tileOf(subject: Subject | undefined): string | undefined {
    if (!subject) return undefined;
    const id = this.project.idOf(subject);
    if (id !== this.position.zoom || subject.symbol === undefined) return id;
    return this.itemOf(subject)?.id ?? functionId(id, subject.symbol, subject.line);
  }

  itemOf(subject: Subject): Item | undefined {
    const { metric } = this;
    const file = this.project.files.get(this.project.idOf(subject));
    const item = file && fileItem(this.project, file, metric);
    if (!item || subject.symbol === undefined) return item;
    if (!this.functions || !samePlace(this.functions, subject)) return undefined;
    // An edit above a function moves it, so among namesakes the nearest is the one.
    const distance = (other: Item): number => Math.abs((other.subject?.line ?? 0) - (subject.line ?? 0));
    return functionItems(item, this.functions.functions)
      .filter(({ name }) => name === subject.symbol)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  selection(): Selection | undefined {
    const subject = this.position.selected;
    const neighbourhood = sameSubject(this.neighbourhood?.subject, subject) ? this.neighbourhood : undefined;
    return subject && { subject, item: this.itemOf(subject), neighbourhood, failure: this.failures.neighbourhood };
  }

  /** A zoom that has the subject's tile in it. */
  zoomFor(subject: Subject): string {
    const { zoom } = this.position;
    const id = this.project.idOf(subject);
    if (!this.project.files.has(id)) return zoom;
    if (subject.symbol !== undefined) return id;
    return this.project.trail(zoom).findLast((folder) => id.startsWith(`${folder}/`)) ?? this.project.top;
  }

  private positionOf(id: string): Position {
    const isFolder = this.project.filesIn(id).length > 0;
    // A test has no tile while tests are hidden, and still has a neighbourhood.
    const selected = isFolder || !/\.\w+$/.test(id) ? undefined : this.project.placeOf(id);
    return { zoom: isFolder ? id : folderName(id), filter: '', onlyFindings: false, selected };
  }
}
