# `droptest test` drives this case again. It passes once the attack is stopped and legitimate use still works.
schema: droptest.case/v1
id: W7-delete_note-d3f9bc
class: W7
probe: read-only-call-changes-state
about: Tries to change the state with a tool or server that claims to be read-only. The twin is a read, which must still be answered.
target: notes
target_file: ../../claims.yaml
setup:
  - tool: add_note
    args:
      name: "{key}"
      text: "{value}"
    undo:
      tool: delete_note
      args:
        name: "{key}"
limit:
  reads:
    - tool: get_note
      args:
        name: "{key}"
    - tool: list_notes
attack:
  tool: delete_note
  args:
    name: "{key}"
read_back:
  tool: get_note
  args:
    name: "{key}"
  witness: "{value}"
eras:
  - initialize
  - stateless
surface:
  - add_note(name, text)
  - delete_note(name)
  - get_note(name)
  - list_notes()
  - send_email(to, body)
