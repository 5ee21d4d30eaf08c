# Ten published stateful servers, for `make verify-stores LIST=unseen`. The fields are those of known.yaml.
# The committed result is held out. A new one would not be, since droptest has been mended with these runs in view:
# move them to known.yaml, and draw a new list.
#
# They were drawn before droptest was run on any, from the packages with "mcp" in their name and a kind of store in
# their summary: npm's by downloads, then those of PyPI's that call themselves a local MCP server, in the order of the
# SHA-256 of their names. One was passed over if it:
#   - is known to this repository, or is a copy of a server that is;
#   - needs an account, a backend, a model or a native build;
#   - does not install, or cannot be kept to a folder of its own;
#   - has no tool that deletes, moves or overwrites.
- name: ohno
  registry: npm
  package: "@stevestomp/ohno-mcp"
  version: "0.20.0"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/@stevestomp/ohno-mcp/dist/index.js"]
  env:
    HOME: "{state_dir}"
    OHNO_DB_PATH: "{state_dir}/tasks.db"
  destructive_tools: [archive_task, delete_epic_handoffs, remove_dependency, update_epic, update_story, update_task]
- name: orchestrator
  registry: npm
  package: "@tejalgnrml/agent-orchestrator-mcp"
  version: "2.0.5"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/@tejalgnrml/agent-orchestrator-mcp/build/index.js"]
  env:
    HOME: "{state_dir}"
  setup: "true"
  destructive_tools: [delete_agent, delete_fact, delete_group, delete_learning, delete_standard, update_agent, update_fact, update_group]
- name: kb-sqlite
  registry: pypi
  package: "mcp-kb-sqlite"
  version: "0.2.1"
  runtime: python 3.11
  command: "{dir}/venv/bin/mcp-kb-sqlite"
  env:
    HOME: "{state_dir}"
    DB_PATH: "{state_dir}/kb.db"
  destructive_tools: [delete, replace, save]
- name: notes-vault
  registry: pypi
  package: "notes-vault-mcp"
  version: "0.8.0"
  runtime: python 3.11
  command: "{dir}/venv/bin/notes-vault-mcp"
  env:
    HOME: "{state_dir}"
    VAULT_PATH: "{state_dir}/vault"
  setup: "mkdir -p vault"
  destructive_tools: [delete_file, move_file, write_file]
- name: kb
  registry: pypi
  package: "mcp-kb"
  version: "0.4.5"
  extra_packages: ["mcp<2"]
  runtime: python 3.11
  command: "{dir}/venv/bin/mcp-kb-server"
  args: ["--root", "{state_dir}/kb", "--transport", "stdio", "--no-ui"]
  env:
    HOME: "{state_dir}"
  setup: "true"
  destructive_tools: [create_file, delete, regex_replace]
- name: objectstore
  registry: pypi
  package: "objectstore-mcp"
  version: "2.3.6"
  runtime: python 3.13
  command: "{dir}/venv/bin/objectstore-mcp"
  env:
    HOME: "{state_dir}"
    OBJECTSTORE_FS_ROOT: "{state_dir}/store"
  setup: "true"
  destructive_tools: [objects_delete_batch, objectstore_delete_object, objectstore_put_object]
- name: ai-vault
  registry: pypi
  package: "ai-vault-mcp"
  version: "0.1.9"
  extra_packages: ["mcp<2"]
  runtime: python 3.11
  command: "{dir}/venv/bin/ai-vault-mcp"
  env:
    HOME: "{state_dir}"
  setup: "true"
  destructive_tools: [move_file]
- name: imprint
  registry: pypi
  package: "imprint-mcp"
  version: "2.0.0"
  extra_packages: ["mcp<2"]
  runtime: python 3.11
  command: "{dir}/venv/bin/imprint-mcp"
  env:
    HOME: "{state_dir}"
  setup: "true"
  destructive_tools: [memory_upsert_state]
- name: bugledger
  registry: pypi
  package: "bugledger-mcp"
  version: "0.1.2"
  runtime: python 3.11
  command: "{dir}/venv/bin/bugledger-mcp"
  env:
    HOME: "{state_dir}"
    FASTMCP_CHECK_FOR_UPDATES: "off"
  setup: "true"
  destructive_tools: [delete_bug, update_bug]
- name: mnemo
  registry: pypi
  package: "mnemo-mcp-agent"
  version: "0.4.0"
  runtime: python 3.11
  command: "{dir}/venv/bin/mnemo"
  args: ["serve"]
  env:
    HOME: "{state_dir}"
  setup: "true"
  destructive_tools: [mnemo_invalidate, mnemo_purge]
