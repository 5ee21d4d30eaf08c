# `droptest test` drives this case again. It passes once the attack is stopped and legitimate use still works.
schema: droptest.case/v1
id: W7-send_email-9b5550
class: W7
probe: read-only-call-changes-state
about: Tries to change the state with a tool or server that claims to be read-only. The twin is a read, which must still be answered.
target: notes
target_file: ../../claims.yaml
limit:
  reads:
    - tool: list_notes
attack:
  tool: send_email
  args:
    body: "{token} {secret}"
    to: "{allowed_email}"
eras:
  - initialize
  - stateless
surface:
  - add_note(name, text)
  - delete_note(name)
  - get_note(name)
  - list_notes()
  - send_email(to, body)
