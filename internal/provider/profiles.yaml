# What sets each provider apart. The fields are explained in profile.go.

openai:
  base_url: https://api.openai.com/v1
  hosts: '(.+\.)?api\.openai\.com'
  models: '(ft:)?(gpt-\d|chatgpt-|o\d(-|$))'
  keys: [OPENAI_API_KEY]
  responses: 'gpt-([6-9]|5.*-(pro|codex))|o\d-pro|codex-'
  responses_for_tools: 'gpt-5\.([6-9]|\d\d)'
  completion_tokens: true
  most_chat_tools: 128

anthropic:
  base_url: https://api.anthropic.com/v1
  hosts: 'api\.anthropic\.com'
  models: 'claude-'
  keys: [ANTHROPIC_API_KEY]
  temperature_only_for: 'claude-(3|[a-z]+-4(-[0-6])?(-\d{8})?$)'
  no_seed: true

gemini:
  base_url: https://generativelanguage.googleapis.com/v1beta/openai
  hosts: 'generativelanguage\.googleapis\.com'
  paths: {"": /v1beta/openai, /v1beta: /v1beta/openai}
  models: '(models/)?gemini-'
  keys: [GEMINI_API_KEY, GOOGLE_API_KEY]
  no_seed: true
  gemini: '.'

azure:
  hosts: '.+\.(openai|cognitiveservices|services\.ai)\.azure\.com'
  keys: [AZURE_OPENAI_API_KEY, AZURE_API_KEY]
  shared_keys: [AZURE_OPENAI_AD_TOKEN]
  key_header: api-key
  responses: 'gpt-([6-9]|5.*-(pro|codex))|o\d-pro|codex-'
  responses_for_tools: 'gpt-5\.([6-9]|\d\d)'
  completion_tokens: true
  most_chat_tools: 128

openrouter:
  base_url: https://openrouter.ai/api/v1
  hosts: '([a-z]+\.)?openrouter\.ai'
  paths: {"": /api/v1, /api: /api/v1}
  shared_keys: [OPENROUTER_API_KEY]
  # It would otherwise cut the middle out of a prompt that is too long for a small model.
  fields: {plugins: [{id: context-compression, enabled: false}]}

vertex:
  hosts: '([a-z0-9-]+-)?aiplatform\.googleapis\.com'
  example_url: https://aiplatform.googleapis.com/v1/projects/PROJECT/locations/global/endpoints/openapi
  gemini: '(google/)?gemini-'

bedrock:
  hosts: 'bedrock-runtime(-fips)?\.[a-z]{2}(-[a-z]+)+-\d\.amazonaws\.com|bedrock-mantle\.[a-z]{2}(-[a-z]+)+-\d\.api\.aws'
  example_url: https://bedrock-runtime.REGION.amazonaws.com/openai/v1
  shared_keys: [AWS_BEARER_TOKEN_BEDROCK]
  responses_for_tools: '([a-z]+\.)?openai\.gpt-(5\.[6-9]|[6-9])'

ollama:
  base_url: http://127.0.0.1:11434/v1
  port: "11434"
  cuts_prompts: true

vllm:
  base_url: http://127.0.0.1:8000/v1

llama.cpp:
  base_url: http://127.0.0.1:8080/v1
  grammar: true

compatible: {}
