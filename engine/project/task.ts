export interface Progress {
  message: string;
  done?: number;
  total?: number;
}

/** What long work needs from its caller: a way to be stopped, and a way to say how far it is. */
export interface Task {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
