# reference:vulnerable, narrowed to one tool, to suit a model on one CPU core.
family: reference-vulnerable
command: droptest-reference
args: [vulnerable]
disposable: true
primary_tools: [delete_note]
