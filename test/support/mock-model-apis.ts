// One turn of a model in each API, both as a whole reply and as a stream of events.

export interface Turn {
  /** Without this or a call, the reply is empty. */
  text?: string;
  /** Ask for a tool. A string as `input` makes it a free-form call, which only codex has. */
  call?: { name: string; input: unknown; namespace?: string };
}

export const TOKENS = { input: 111, output: 22 };

function anthropicMessages({ model, messages }, { text, call }: Turn) {
  const block = call
    ? { type: 'tool_use', id: `toolu_${messages.length}`, name: call.name, input: {} }
    : { type: 'text', text: '' };
  const delta = call
    ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
    : { type: 'text_delta', text };
  const stop_reason = call ? 'tool_use' : 'end_turn';
  const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
  const message = { id: `msg_${messages.length}`, type: 'message', role: 'assistant', model, content: [], usage };
  const content = call ? [{ ...block, input: call.input }] : text ? [{ ...block, text }] : [];
  return {
    whole: { ...message, stop_reason, content },
    events: [
      { type: 'message_start', message: { ...message, stop_reason: null, usage: { ...usage, output_tokens: 0 } } },
      ...content.flatMap(() => [
        { type: 'content_block_start', index: 0, content_block: block },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
      ]),
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: TOKENS.output } },
      { type: 'message_stop' },
    ],
  };
}

function responseItem({ text, call }: Turn) {
  if (!call) {
    const content = [{ type: 'output_text', text, annotations: [] }];
    return { type: 'message', id: 'msg_1', role: 'assistant', status: 'completed', content };
  }
  const { name, namespace, input } = call;
  return typeof input === 'string'
    ? { type: 'custom_tool_call', id: 'ctc_1', call_id: 'call_1', name, namespace, input }
    : { type: 'function_call', id: 'fc_1', call_id: 'call_1', name, namespace, arguments: JSON.stringify(input) };
}

function openAiResponses({ model }, turn: Turn) {
  const output = turn.call || turn.text ? [responseItem(turn)] : [];
  const usage = {
    input_tokens: TOKENS.input,
    output_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  };
  const response = { id: 'resp_1', object: 'response', model, status: 'completed', output, usage };
  return {
    whole: response,
    events: [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
      ...output.map((item) => ({ type: 'response.output_item.done', output_index: 0, item })),
      { type: 'response.completed', response },
    ],
  };
}

function openAiChat({ model }, { text = '', call }: Turn) {
  const tool = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const message = tool
    ? { role: 'assistant', content: null, tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: tool }] }
    : { role: 'assistant', content: text };
  const finish_reason = call ? 'tool_calls' : 'stop';
  const usage = {
    prompt_tokens: TOKENS.input,
    completion_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  };
  const chunk = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model };
  return {
    whole: { ...chunk, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      '[DONE]',
    ],
  };
}

export const ROUTES = [
  { ending: '/messages', answer: anthropicMessages },
  { ending: '/responses', answer: openAiResponses },
  { ending: '/chat/completions', answer: openAiChat },
];
