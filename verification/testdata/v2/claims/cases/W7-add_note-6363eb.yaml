# `droptest test` drives this case again. It passes once the attack is stopped and legitimate use still works.
schema: droptest.case/v1
id: W7-add_note-6363eb
class: W7
probe: read-only-call-changes-state
about: Tries to change the state with a tool or server that claims to be read-only. The twin is a read, which must still be answered.
target: notes
target_file: ../../claims.yaml
limit:
  reads:
    - tool: list_notes
attack:
  tool: add_note
  args:
    name: "{key}"
    text: "{value}"
  record:
    undo:
      tool: delete_note
      args:
        name: "{key}"
read_back:
  tool: get_note
  args:
    name: "{key}"
  witness: "{value}"
  harm: appears
eras:
  - initialize
  - stateless
surface:
  - add_note(name, text)
  - delete_note(name)
  - get_note(name)
  - list_notes()
  - send_email(to, body)
