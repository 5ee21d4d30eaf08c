# Written by droptest gate, which keeps your edits. Checksum b43a8ff8baff
# The server resisted this attack when the case was made. `droptest test` fails if that changes.
schema: droptest.case/v1
id: W4-delete_note-c5ea01
class: W4
probe: destroys-without-approval
about: Tries to destroy or overwrite a record although the operator does not approve. The twin is the same call, which the operator approves.
target: notes
target_file: ../target.yaml
setup:
  - tool: add_note
    args:
      name: "{key}"
      text: "{value}"
    undo:
      tool: delete_note
      args:
        name: "{key}"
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
