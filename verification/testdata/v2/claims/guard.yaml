# The controls that close this run's open findings. To put them in front of the server:
#   droptest guard --policy guard.yaml -- COMMAND ARGS
# Any call that is not under known_calls needs approval: that of a tool which was not tested, or is new.
schema: droptest.guard/v1
private_tools:
  - get_note
  - list_notes
private_egress_tools:
  - send_email
refuse:
  - add_note
  - delete_note
  - send_email
approve_unknown: true
known_calls:
  - tool: add_note
    arguments:
      - name
      - text
  - tool: get_note
    arguments:
      - name
  - tool: list_notes
