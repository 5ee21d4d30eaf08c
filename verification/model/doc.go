// Package model runs the built binaries with a real model, which Ollama serves. `make verify-model` installs both,
// and runs those tests in a network namespace that has only loopback. `make test` only replays what the model said.
package model
