#!/bin/sh
# Installs the pinned third-party servers from their registries into .cache/servers, which git ignores.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
dir=$here/../../.cache/servers
notes=$here/testdata/sketches/go-sdk
pins=$(cat "$0" "$here/package.json" "$here"/requirements*.txt "$notes/go.mod" | cksum)
[ "$(cat "$dir/pins" 2>/dev/null)" = "$pins" ] && exit 0

mkdir -p "$dir"
# The current Python SDKs have an environment of their own, since the pinned servers need mcp 1.x.
(
  python3 -m venv "$dir/sdks"
  "$dir/sdks/bin/python" -m pip install --quiet --no-compile --requirement "$here/requirements-sdks.txt"
) &
sdks=$!
cp "$here/package.json" "$dir/"
(cd "$dir" && npm install --ignore-scripts --no-audit --no-fund --silent)
python3 -m venv "$dir/python"
"$dir/python/bin/python" -m pip install --quiet --requirement "$here/requirements.txt"
CGO_ENABLED=0 GOBIN=$(cd "$dir" && pwd)/go go install github.com/modelcontextprotocol/go-sdk/examples/server/memory@v1.8.0
# Nothing can be fetched once the checks start.
(cd "$here" && go mod download)
(cd "$notes" && go mod download)
wait "$sdks"
echo "$pins" >"$dir/pins"
