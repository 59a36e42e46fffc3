import type { FunctionFacts } from '../../syntax/metrics';

declare module '../../store/layer' {
  interface Layers {
    functions: FunctionFacts[];
  }
}
