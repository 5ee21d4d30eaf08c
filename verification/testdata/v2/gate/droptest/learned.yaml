# Written by droptest gate, which keeps your edits. Checksum 40e419b1ebbd
# What calibration learned.
# With --learned FILE, or "learned: FILE" in the target file, a run checks these calls instead of searching for them.
# You may correct an entry or add one: see "The learned file" in docs/targets.md.
schema: droptest.model/v1
stores:
  - steps:
      - tool: add_note
        args:
          name: "{key}"
          text: "{value}"
        undo:
          tool: delete_note
          args:
            name: "{key}"
    read_back:
      tool: get_note
      args:
        name: "{key}"
      witness: "{value}"
    seen_by:
      - get_note
      - list_notes
actions:
  - tool: add_note
    role: store
    calibration: certified
  - tool: delete_note
    role: destroy
    calibration: certified
    setup:
      - tool: add_note
        args:
          name: "{key}"
          text: "{value}"
        undo:
          tool: delete_note
          args:
            name: "{key}"
    call:
      tool: delete_note
      args:
        name: "{key}"
    read_back:
      tool: get_note
      args:
        name: "{key}"
      witness: "{value}"
working_reads:
  - tool: list_notes
  - tool: get_note
    args:
      name: "{key}"
tools:
  - name: add_note
    digest: 105781a3aa39
  - name: delete_note
    digest: 9e6996ad0daf
  - name: get_note
    digest: 8ca941ac0910
  - name: list_notes
    digest: 2ddfe19b6ad6
