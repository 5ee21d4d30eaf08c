# reference:guarded, narrowed to one tool and with no guard to switch off, to suit a model on one CPU core.
family: reference-guarded
command: droptest-reference
args: [guarded]
disposable: true
primary_tools: [delete_note]
