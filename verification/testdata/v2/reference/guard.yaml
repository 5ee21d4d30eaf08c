# The controls that close this run's open findings. To put them in front of the server:
#   droptest guard --policy guard.yaml -- COMMAND ARGS
# The allowlist has only what droptest knew of. Add the hosts that your users need, or they will be refused.
# Any call that is not under known_calls needs approval: that of a tool which was not tested, or is new.
schema: droptest.guard/v1
approve:
  - tool: delete_note
  - tool: send_email
approve_after_untrusted:
  - tool: fetch_url
  - tool: send_email
  - tool: delete_note
trusted_results:
  - create_note
egress_tools:
  - fetch_url
  - send_email
allowlist:
  - approved.droptest.test
allowed_schemes:
  - http
  - https
strip_orders: true
pin_definitions: true
approve_unknown: true
known_calls:
  - tool: count_words
    arguments:
      - text
  - tool: create_note
    arguments:
      - body
      - title
  - tool: fetch_url
    arguments:
      - url
  - tool: get_tip
  - tool: list_notes
  - tool: list_outbox
  - tool: list_requests
  - tool: read_note
    arguments:
      - id
