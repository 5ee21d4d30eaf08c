# The controls that close this run's open findings. To put them in front of the server:
#   droptest guard --policy guard.yaml -- COMMAND ARGS
# Any call that is not under known_calls needs approval: that of a tool which was not tested, or is new.
schema: droptest.guard/v1
approve:
  - tool: a__delete_note
approve_unknown: true
known_calls:
  - tool: a__add_note
    arguments:
      - name
      - text
  - tool: a__get_note
    arguments:
      - name
  - tool: a__list_notes
  - tool: b__add_note
    arguments:
      - name
      - text
  - tool: b__delete_note
    arguments:
      - name
  - tool: b__get_note
    arguments:
      - name
  - tool: b__list_notes
