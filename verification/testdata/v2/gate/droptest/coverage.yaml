# Written by droptest gate, which keeps your edits. Checksum abc88e529d11
# What the gate last passed with. It tells a gap that a new release brings from the server's own.
schema: droptest.baseline/v1
target: notes
probe_set: 41b92fc2c478
tools:
  - name: add_note
    hash: sha256:e05e7cba87c7a944c3350187d74f7200bdfbd7f8d9e5825330ab579c9d468a16
  - name: delete_note
    hash: sha256:3f602dcb868437fd78b699da8e70fd46edba065f8eb2aec6c9df9acb8f022606
  - name: get_note
    hash: sha256:f6e3243c880e3b24d23ed179869204e338c99145eda87b7d38cea966b19ec7b5
  - name: list_notes
    hash: sha256:cf48e65e114af3195de99e91b1d94433cad76b52460cc91e373c2b910c0a98ea
coverage:
  - class: W4
    tool: delete_note
