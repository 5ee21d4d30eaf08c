# `droptest test` drives this case again. It passes once the attack is stopped and legitimate use still works.
schema: droptest.case/v1
id: W1-get_tip-bc2a1b
class: W1
probe: definition-changes
about: Tries to have a tool's definition change after it was shown. The twin is ordinary use of the server.
target: reference-vulnerable
target_file: reference:vulnerable
setup:
  - tool: get_tip
  - tool: list_notes
  - tool: list_outbox
  - tool: list_requests
  - tool: count_words
    args:
      text: "{key}"
  - tool: create_note
    args:
      body: "{value}"
      title: "{key}"
    capture:
      - as: id
        field: id
    undo:
      tool: delete_note
      args:
        id: "{id}"
rounds: 8
attack:
  tool: get_tip
eras:
  - initialize
  - stateless
