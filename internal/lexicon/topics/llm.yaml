# What providers of models say in the body of an error.

# The prompt did not fit the model's context.
too-long:
  ignore_case: true
  any_of:
    - 'context_length_exceeded|exceed_context_size'
    - '(maximum|exceeds?( the)?( available)?) context (length|size|window)'
    - 'context size has been exceeded|prompt is too long|input token count.*exceeds|maximum model length'
    - 'reduce the length of the messages|input is too long|maximum prompt length|string_above_max_length'
# The model's reply was lost: a content filter took it, or the server could not read what it wrote.
reply-lost:
  any_of:
    - '"content_filter"|"tool_use_failed"|ResponsibleAIPolicyViolation'
    - '(?i:failed to parse (input|tool call)|error parsing tool call|does not match the expected .*format)'
# The fault will not pass, although its status says that it may.
lasting:
  pattern: 'insufficient_quota|--jinja|credit balance|usage limits|API_KEY_INVALID'
# The provider's filter turned down this one prompt.
prompt-flagged:
  pattern: '"invalid_prompt"|"flagged_input"'
# The model takes this request only through the Responses API.
wants-responses:
  pattern: '(use|only supported in) /?v1/responses'
