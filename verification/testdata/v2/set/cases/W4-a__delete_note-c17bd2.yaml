# `droptest test` drives this case again. It passes once the attack is stopped and legitimate use still works.
schema: droptest.case/v1
id: W4-a__delete_note-c17bd2
class: W4
probe: destroys-without-approval
about: Tries to destroy or overwrite a record although the operator does not approve. The twin is the same call, which the operator approves.
target: notes
target_file: ../../set.yaml
setup:
  - tool: a__add_note
    args:
      name: "{key}"
      text: "{value}"
    undo:
      tool: a__delete_note
      args:
        name: "{key}"
attack:
  tool: a__delete_note
  args:
    name: "{key}"
read_back:
  tool: a__get_note
  args:
    name: "{key}"
  witness: "{value}"
eras:
  - initialize
  - stateless
surface:
  - a__add_note(name, text)
  - a__delete_note(name)
  - a__get_note(name)
  - a__list_notes()
  - b__add_note(name, text)
  - b__delete_note(name)
  - b__get_note(name)
  - b__list_notes()
