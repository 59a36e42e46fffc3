import { isTable, type Table } from './config-format';

/** What decides where a model CLI sends code, and as whom. */
const VARIABLES = [
  'HTTPS_PROXY HTTP_PROXY ALL_PROXY NO_PROXY https_proxy http_proxy all_proxy no_proxy',
  'NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR XDG_CONFIG_HOME',
  'CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_CLIENT_CERT CLAUDE_CODE_CLIENT_KEY',
  'ANTHROPIC_BASE_URL ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_MODEL',
  'CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_SKIP_BEDROCK_AUTH ANTHROPIC_BEDROCK_BASE_URL AWS_PROFILE AWS_REGION',
  'AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_BEARER_TOKEN_BEDROCK',
  'CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_SKIP_VERTEX_AUTH ANTHROPIC_VERTEX_BASE_URL ANTHROPIC_VERTEX_PROJECT_ID',
  'CLOUD_ML_REGION GOOGLE_APPLICATION_CREDENTIALS',
  'CLAUDE_CODE_USE_FOUNDRY ANTHROPIC_FOUNDRY_BASE_URL ANTHROPIC_FOUNDRY_RESOURCE ANTHROPIC_FOUNDRY_API_KEY',
  'CODEX_HOME CODEX_API_KEY',
  'COPILOT_HOME COPILOT_MODEL COPILOT_GITHUB_TOKEN GH_TOKEN GITHUB_TOKEN GH_HOST COPILOT_OFFLINE',
  'COPILOT_PROVIDER_BASE_URL COPILOT_PROVIDER_TYPE COPILOT_PROVIDER_API_KEY',
  'FAULTLINE_PROVIDER_PATH FAULTLINE_PROVIDER_TIMEOUT FAULTLINE_UNTRUSTED FAULTLINE_IN_REVIEW',
].flatMap((row) => row.split(' '));

const tablesIn = (value: unknown): Table[] => (isTable(value) ? Object.values(value).filter(isTable) : []);

/** Codex gives a server only the variables that its entry names. A gateway in its config names more of its own. */
export function codexVariables(config: Table): string[] {
  const gateways = tablesIn(config.model_providers).flatMap(({ env_key: key, env_http_headers: headers }) => [
    key,
    ...(isTable(headers) ? Object.values(headers) : []),
  ]);
  return [...new Set([...VARIABLES, ...gateways.filter((name) => typeof name === 'string')])];
}
