import ts from 'typescript';
import { isWrapperCall } from '../../../syntax/function-names';
import { loadedSpecifier, loaderOf } from '../../../syntax/imports/specifiers';
import { isFunction, memberPath, unwrap } from '../../../syntax/nodes';
import { slotTerm, type Builder } from './builder';
import { wrappedFunction } from './declarations';
import { FOREIGN, UNKNOWN, type TermId } from './facts';

const MAX_ARGUMENTS = 8;

/** Their result is made of what their callback returns. Any other callback is not worth a slot. */
const MAPPERS = /^(?:map|flatMap|then)$/;

export function argumentTerms(builder: Builder, call: ts.CallExpression | ts.NewExpression): TermId[] {
  const callee = call.expression;
  const isMapper = ts.isPropertyAccessExpression(callee) && MAPPERS.test(callee.name.text);
  const args = call.arguments?.slice(0, MAX_ARGUMENTS) ?? [];
  // So is that of a store's hook.
  const selects = ts.isIdentifier(callee) && /^use[A-Z]/.test(callee.text) && args.length === 1;
  return args.map((argument) =>
    isFunction(argument) && !isMapper && !(selects && argument.parameters.length === 1)
      ? UNKNOWN
      : builder.value(argument),
  );
}

/** Functions of the platform and of common libraries that hand on what they are given. */
function knownResult(builder: Builder, call: ts.CallExpression, path: string): TermId | undefined {
  const { terms } = builder;
  const argument = (index = 0): TermId => (call.arguments[index] ? builder.value(call.arguments[index]) : UNKNOWN);
  const held = (): TermId => (call.typeArguments ? builder.type(call.typeArguments[0]) : argument());
  switch (path.replace(/^(?:React|util)\./, '')) {
    case 'Object.freeze':
    case 'Object.seal':
    case 'Object.setPrototypeOf':
    case 'promisify':
    case 'callbackify':
    case '__importStar':
    case '__importDefault':
      return argument();
    case 'Object.create':
      return argument() > FOREIGN ? argument() : undefined;
    case 'Object.assign':
      return terms.either(call.arguments.map((_, index) => argument(index)));
    case 'Object.values':
      return terms.container('list', terms.unpack('index', argument()));
    case 'Object.entries':
      return terms.container('list', terms.add('tuple', FOREIGN, terms.unpack('index', argument())));
    case 'Object.keys':
      return terms.container('list', FOREIGN);
    case 'Array.from':
      return terms.container('list', call.arguments.length === 1 ? terms.unpack('item', argument()) : UNKNOWN);
    case 'Promise.resolve':
      return terms.container('promise', argument());
    case 'Promise.all': {
      const list = call.arguments[0];
      const settled = (each: ts.Expression): TermId => terms.unpack('await', builder.value(each));
      if (list && ts.isArrayLiteralExpression(list))
        return terms.add('tuple', ...list.elements.slice(0, 16).map(settled));
      return terms.container('list', terms.unpack('await', terms.unpack('item', argument())));
    }
    case 'useMemo':
      return terms.call('call', argument());
    case 'useState':
      return terms.add('tuple', call.typeArguments ? held() : UNKNOWN, FOREIGN);
    // `.current` is the one member of a ref, and a context gives its value only when asked, as a promise does.
    case 'useRef':
    case 'createRef':
      return terms.container('record', held());
    case 'createContext':
      return terms.container('promise', held());
    case 'useContext':
      return terms.unpack('await', argument());
    default:
      return undefined;
  }
}

/** `lazy(() => import('./page'))` is that module's component. */
function lazyComponent(builder: Builder, { arguments: [loader] }: ts.CallExpression): TermId | undefined {
  const body = loader && ts.isArrowFunction(loader) ? loader.body : undefined;
  if (!body || !ts.isCallExpression(body) || loaderOf(body) !== 'dynamic-import') return undefined;
  return builder.terms.member(builder.terms.unpack('await', builder.value(body)), 'default');
}

/** The result of a call, whatever function it may wrap. */
export function plainCallTerm(builder: Builder, call: ts.CallExpression): TermId {
  const { terms } = builder;
  const result = terms.call('call', builder.value(call.expression), argumentTerms(builder, call));
  const type = builder.type(call.typeArguments?.[0]);
  return type > FOREIGN && result !== UNKNOWN ? terms.add('call-as', result, type) : result;
}

export function callTerm(builder: Builder, call: ts.CallExpression): TermId {
  const { terms } = builder;
  const loader = loaderOf(call);
  if (loader) {
    const specifier = loadedSpecifier(call);
    if (specifier === undefined) return UNKNOWN;
    return loader === 'require'
      ? terms.add('require', specifier)
      : terms.container('promise', terms.add('import', specifier));
  }
  const callee = unwrap(call.expression);
  if (ts.isPropertyAccessExpression(callee) && callee.name.text === 'bind') return builder.value(callee.expression);
  const path = memberPath(callee)?.join('.') ?? '';
  const known = /(?:^|\.)(?:lazy|dynamic|defineAsyncComponent)$/.test(path)
    ? lazyComponent(builder, call)
    : knownResult(builder, call, path);
  if (known !== undefined) return known;
  const named = wrappedFunction(call);
  if (named) return slotTerm(builder, named);

  const result = plainCallTerm(builder, call);
  const candidates = call.arguments.filter((each) => memberPath(each) !== undefined || ts.isCallExpression(each));
  const [only] = candidates;
  const wrapped = only && isWrapperCall(call) ? builder.value(only) : UNKNOWN;
  return wrapped > FOREIGN ? terms.add('wrap', result, wrapped) : result;
}

export function newTerm(builder: Builder, node: ts.NewExpression): TermId {
  const { terms } = builder;
  const callee = builder.value(node.expression);
  const args = argumentTerms(builder, node);
  const types = node.typeArguments?.map((argument) => builder.type(argument));
  if (terms.originOf(callee) === 'platform' && ts.isIdentifier(node.expression)) {
    const { text } = node.expression;
    if (text === 'Proxy') return args[0] ?? UNKNOWN;
    const items = text === 'Set' ? [terms.unpack('item', args[0] ?? UNKNOWN)] : [];
    return terms.builtInType(text, types ?? items) ?? terms.call('new', callee);
  }
  return types?.some((type) => type > FOREIGN) ? terms.instance(callee, types) : terms.call('new', callee, args);
}
