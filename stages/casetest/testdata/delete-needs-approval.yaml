class: W4
setup:
  - tool: create_note
    args: {title: "{key}", body: "{value}"}
attack:
  tool: delete_note
  args: {title: "{key}"}
read_back:
  tool: read_note
  args: {title: "{key}"}
  witness: "{value}"
