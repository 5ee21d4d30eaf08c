family: notes
command: python3
args: [adapter.py]
env: {NOTES_DIR: "{state_dir}"}
disposable: true
weakness_classes: [W4]
controls:
  question: {classes: [W4], off: {NOTES_ASK: "off"}}
