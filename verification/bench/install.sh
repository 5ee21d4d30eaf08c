#!/bin/sh
# Installs the peers, Node 22, server-memory and FastMCP from their registries into .cache/bench, which git ignores.
set -eu
dir=$(cd "$(dirname "$0")/../.." && pwd)/.cache/bench
mkdir -p "$dir/bin"
cd "$dir"
PATH=$dir/node22/bin:$PATH

# once FOLDER PIN COMMAND... runs the command with the pin as its last argument, unless the folder holds that pin.
once() {
	folder=$1 pin=$2
	shift 2
	[ "$(cat "$folder/pin" 2>/dev/null)" = "$pin" ] && return
	"$@" "$pin"
	echo "$pin" >"$folder/pin"
}
from_npm() { npm install --ignore-scripts --no-audit --no-fund --silent --prefix "$@"; }
from_pypi() { python3 -m venv "$1" && "$1/bin/pip" install --quiet "$2"; }

once node22 nodejs=22 micromamba create --quiet --yes --prefix "$dir/node22" --override-channels --channel conda-forge
once memory @modelcontextprotocol/server-memory@2026.8.31 from_npm memory
once fastmcp fastmcp==4.2.10 from_pypi fastmcp
once promptfoo promptfoo@0.126.0 from_npm promptfoo
once mylonite mylonite==0.12.1 from_pypi mylonite

# The bench tells a server's process from the tool's by this name.
mkdir -p generated
ln -sf ../node22/bin/node memory/bench-server
ln -sf ../bin/bench generated/bench-server
ln -sf python fastmcp/bin/bench-server
