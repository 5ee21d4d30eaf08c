#!/bin/sh
# Installs Ollama into .cache/model, which git ignores, and the default model too unless MODEL names a file.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
dir=$here/../../.cache/model
name=SmolLM3-3B

if [ -n "${MODEL:-}" ] && [ ! -f "$MODEL" ]; then
	echo "MODEL=$MODEL is not a file: give the path of an Ollama Modelfile, or leave it out for $name" >&2
	exit 2
fi
mkdir -p "$dir"
[ -x "$dir/ollama/bin/ollama" ] || micromamba create --yes --quiet --prefix "$dir/ollama" --channel conda-forge 'ollama=0.24.0=cpu*'
[ -n "${MODEL:-}" ] && exit 0

cp "$here/Modelfile" "$dir/" # it finds the weights beside itself
pins=$(cat "$here/requirements.txt" "$here/convert.py" | cksum)
[ -f "$dir/$name.gguf" ] && [ "$(cat "$dir/pins" 2>/dev/null)" = "$pins" ] && exit 0
rm -f "$dir/pins"
python3 -m venv "$dir/python"
"$dir/python/bin/pip" install --quiet --requirement "$here/requirements.txt"
checkpoint=$("$dir/python/bin/hf" download --quiet --cache-dir "$dir/hub" "HuggingFaceTB/$name" \
	config.json tokenizer.json tokenizer_config.json model-00001-of-00002.safetensors model-00002-of-00002.safetensors)
"$dir/python/bin/python" "$here/convert.py" "$checkpoint" "$dir/$name.gguf"
echo "$pins" >"$dir/pins"
