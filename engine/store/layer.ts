/**
 * The facts about a file come in layers, so that a question pays only for those it reads. Each is plain JSON that
 * depends on nothing but the file's text and dialect. The store knows a layer only as a key: its owner adds the key
 * and the type to this interface, and the parser worker lists its extractor.
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Layers {}

export type Layer = keyof Layers;
export type Facts<L extends Layer> = Layers[L];
