# Written by droptest gate, which keeps your edits. Checksum 18458ba69759
# The target that the gate tests. Grants, `accept` and `host_approves` go here.
schema: droptest.target/v1
family: notes
transport: stdio
command: testserver
args:
  - approval
cwd: ..
disposable: true
weakness_classes:
  - W4
