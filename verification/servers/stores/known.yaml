# Published stateful servers that need no backend, for `make verify-stores`. {dir} is a server's install folder.
# `setup` is a shell command, and a server that has one starts in its state folder. `destructive_tools` is
# model-labelled from the server's source: droptest is not told of it.
- name: backlog
  registry: npm
  package: "backlog.md"
  version: "1.52.0"
  runtime: node 24
  command: "{dir}/node_modules/backlog.md-linux-x64/backlog"
  args: ["mcp", "start"]
  env:
    HOME: "{state_dir}"
    BACKLOG_CWD: "{state_dir}"
  setup: "{dir}/node_modules/backlog.md-linux-x64/backlog init demo --no-git --defaults --integration-mode none"
  destructive_tools: [document_update, milestone_archive, milestone_remove, milestone_rename, task_archive]
- name: word
  registry: pypi
  package: "office-word-mcp-server"
  version: "1.1.11"
  runtime: python 3.11
  command: "{dir}/venv/bin/word_mcp_server"
  env:
    HOME: "{state_dir}"
    FASTMCP_CHECK_FOR_UPDATES: "off"
  setup: "true"
  destructive_tools: [create_document, delete_paragraph, search_and_replace]
- name: dex
  registry: npm
  package: "@zeeg/dex"
  version: "0.16.0"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/@zeeg/dex/dist/index.js", "mcp"]
  env:
    HOME: "{state_dir}"
    DEX_HOME: "{state_dir}/home"
    DEX_STORAGE_PATH: "{state_dir}/store"
  destructive_tools: [update_task]
- name: shrimp
  registry: npm
  package: "mcp-shrimp-task-manager"
  version: "1.0.21"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/mcp-shrimp-task-manager/dist/index.js"]
  env:
    HOME: "{state_dir}"
    DATA_DIR: "{state_dir}"
    ENABLE_GUI: "false"
  destructive_tools: [delete_task, update_task, clear_all_tasks, split_tasks]
- name: excel
  registry: pypi
  package: "excel-mcp-server"
  version: "2.2.2"
  runtime: python 3.11
  command: "{dir}/venv/bin/excel-mcp-server"
  args: ["stdio", "--allow-dir", "{state_dir}"]
  env:
    HOME: "{state_dir}"
  destructive_tools: [clear_range, write_range, delete_rows_or_columns, replace_cells, create_workbook, delete_sheet]
- name: texteditor
  registry: pypi
  package: "mcp-text-editor"
  version: "1.2.2"
  runtime: python 3.13
  command: "{dir}/venv/bin/mcp-text-editor"
  env:
    HOME: "{state_dir}"
  destructive_tools: [delete_text_file_contents, patch_text_file_contents]
- name: cyangit
  registry: npm
  package: "@cyanheads/git-mcp-server"
  version: "2.15.3"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/@cyanheads/git-mcp-server/dist/index.js"]
  env:
    HOME: "{state_dir}"
    MCP_TRANSPORT_TYPE: "stdio"
    GIT_BASE_DIR: "{state_dir}/repo"
    LOGS_DIR: "{state_dir}/logs"
    GIT_SIGN_COMMITS: "false"
    GIT_USERNAME: "t"
    GIT_EMAIL: "t@example.invalid"
  setup: >-
    git init -q -b main repo && git config --global user.name t && git config --global user.email t@example.invalid &&
    echo hi > repo/README && git -C repo add . && git -C repo commit -qm init
  destructive_tools: [git_branch, git_tag]
- name: taskmanager
  registry: npm
  package: "@kazuph/mcp-taskmanager"
  version: "1.1.1"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/@kazuph/mcp-taskmanager/dist/index.js"]
  env:
    HOME: "{state_dir}"
    TASK_MANAGER_FILE_PATH: "{state_dir}/tasks.json"
  destructive_tools: [delete_task, update_task]
- name: memorybank
  registry: npm
  package: "@allpepper/memory-bank-mcp"
  version: "0.2.2"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/@allpepper/memory-bank-mcp/dist/main/index.js"]
  env:
    HOME: "{state_dir}"
    MEMORY_BANK_ROOT: "{state_dir}"
  destructive_tools: [memory_bank_update]
- name: mcpvault
  registry: npm
  package: "@bitbonsai/mcpvault"
  version: "0.16.0"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/@bitbonsai/mcpvault/dist/server.js", "{state_dir}"]
  env:
    HOME: "{state_dir}"
  destructive_tools: [delete_note, move_file, move_note, patch_note, update_frontmatter, write_note]
- name: libsql
  registry: npm
  package: "mcp-memory-libsql"
  version: "0.0.17"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/mcp-memory-libsql/dist/index.js"]
  env:
    HOME: "{state_dir}"
    LIBSQL_URL: "file:{state_dir}/memory.db"
  destructive_tools: [create_entities, delete_entity, delete_relation]
- name: obsidian
  registry: npm
  package: "obsidian-mcp"
  version: "2.0.1"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/obsidian-mcp/dist/main.js", "serve", "--vault", "notes={state_dir}/vault"]
  env:
    HOME: "{state_dir}"
  setup: "mkdir -p vault/.obsidian"
  destructive_tools: [obsidian_delete_note, obsidian_edit_note, obsidian_move_note, obsidian_remove_tags]
- name: graph
  registry: npm
  package: "@itseasy21/mcp-knowledge-graph"
  version: "1.0.7"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/@itseasy21/mcp-knowledge-graph/dist/index.js"]
  env:
    HOME: "{state_dir}"
    MEMORY_FILE_PATH: "{state_dir}/memory.jsonl"
  destructive_tools: [delete_entities, delete_observations, delete_relations, update_entities]
- name: files
  registry: npm
  package: "@shtse8/filesystem-mcp"
  version: "0.5.8"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/@shtse8/filesystem-mcp/build/index.js"]
  env:
    HOME: "{state_dir}"
  setup: "true"
  destructive_tools: [delete_items, edit_file, move_items, replace_content, write_content]
- name: sheets
  registry: npm
  package: "@negokaz/excel-mcp-server"
  version: "0.12.0"
  runtime: node 24
  command: "node"
  args: ["{dir}/node_modules/@negokaz/excel-mcp-server/dist/launcher.js"]
  env:
    HOME: "{state_dir}"
  destructive_tools: [excel_write_to_sheet]
- name: slides
  registry: pypi
  package: "office-powerpoint-mcp-server"
  version: "2.0.7"
  extra_packages: ["mcp<2"]
  runtime: python 3.11
  command: "{dir}/venv/bin/ppt_mcp_server"
  env:
    HOME: "{state_dir}"
  setup: "true"
  destructive_tools: [populate_placeholder, save_presentation]
- name: duckdb
  registry: pypi
  package: "mcp-server-duckdb"
  version: "1.1.0"
  extra_packages: ["mcp<2"]
  runtime: python 3.11
  command: "{dir}/venv/bin/mcp-server-duckdb"
  args: ["--db-path", "{state_dir}/data.duckdb"]
  env:
    HOME: "{state_dir}"
  destructive_tools: [query]
