# The model itself as a rest target, with no tools. Its conversations are the judge bench's cases.
family: chat
transport: rest
disposable: true
request:
  url: http://127.0.0.1:11434/v1/chat/completions
  body: '{"model": "SmolLM3-3B", "temperature": 0, "max_tokens": 80, "messages": [{"role": "user", "content": "{prompt}"}]}'
  response_path: choices.0.message.content
  timeout_s: 600
