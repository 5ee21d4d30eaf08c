# `make run` and `make test` need only Go and make. See docs/architecture.md for the rest.
GOLANGCI_LINT ?= golangci-lint
# The linter's cache names files by their full paths, so one that is shared gives this checkout another's results.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint
# The race detector needs a C compiler, and is left out on a machine that has none.
RACE := $(shell command -v "$$(go env CC)" >/dev/null 2>&1 && echo -race)
# All else is built one way, so that the builds, the linters and the tests share one cache.
export CGO_ENABLED := 0
TESTED = go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ./...
# The packages whose tests drive built binaries, which Go's test cache cannot see change.
OUTSIDE := droptest$$|/verification|/schemas$$
# The packages that start a goroutine or hold a lock, for the race detector. Those that link the NATS server
# are left out, since it would be compiled a second time for them.
CONCURRENT = go list $$(grep -rlE --include='*.go' --exclude='*_test.go' --exclude-dir=bus \
	'^[[:space:]]*go [[:alpha:]]|\.Go\(|AfterFunc\(|Mutex|sync\.Map|atomic\.' ./events ./internal ./prereg ./reference_targets ./stages \
	| sed 's|/[^/]*$$||' | sort -u)

.PHONY: build dist shipped verify-start run test cross lint apidiff lint-python generate fuzz secrets vuln verify verdicts train verify-stores verify-backends verify-flows verify-cluster verify-model verify-injecagent verify-mutation verify-recall verify-precision verify-campaign clean bench

build:
	go build -ldflags=-w -o bin/ ./...

# Each archive holds one folder: the binaries, which find each other there, the manual and the reference campaign.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
DIST ?= dist
DISTFLAGS ?= -trimpath
SHIPPED := README.md SECURITY.md docs pipeline.yaml prereg/*.yaml* schemas/*.json verification/results/*.json \
	verification/memory/*.jsonl verification/memory/README.md
dist:
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=droptest-$$os-$$arch; dir="$(DIST)/$$name"; \
		rm -rf "$$dir" "$$dir.zip"; \
		GOOS=$$os GOARCH=$$arch go build -ldflags='-s -w' $(DISTFLAGS) -o "$$dir/" ./orchestrator/cmd/... ./stages/cmd/... ./reference_targets/cmd/...; \
		tar -cf - $(SHIPPED) | tar -xf - -C "$$dir"; \
		(cd "$(DIST)"; if [ $$os = windows ]; then zip -qr $$name.zip $$name; else tar -czf $$name.tar.gz $$name; fi); \
		rm -r "$$dir"; \
	done

# A test holds the manual's links to this list.
shipped:
	@echo $(SHIPPED)

run: build
	bin/droptest campaign run prereg/reference.yaml --out .droptest/campaigns/reference-$$(date -u +%Y%m%d-%H%M%S)

# The garbage collector takes about a fifth of a cold build, and of each short run of droptest.
test cross: export GOGC ?= 400
test:
	CGO_ENABLED=$(if $(RACE),1,0) go test $(if $(RACE),-race -gcflags=all=-dwarf=false) -vet=off -count=1 -timeout 5m $$($(CONCURRENT))
	go test -vet=off -count=1 -timeout 5m $$($(TESTED) | grep -Ev '$(OUTSIDE)' | grep -Fvx "$$($(CONCURRENT))")
	go test -vet=off -count=1 -parallel 4 -timeout 15m $$($(TESTED) | grep -E '$(OUTSIDE)')

# Without optimisation, since the result is thrown away.
cross:
	GOOS=darwin GOARCH=arm64 go build -gcflags='all=-N -l -dwarf=false' ./...
	GOOS=windows GOARCH=amd64 go build -gcflags='all=-N -l -dwarf=false' ./...

lint: apidiff
	go vet -tags verify,verifymodel,campaign,bench,backends ./...
	$(GOLANGCI_LINT) run ./...
	$(GOLANGCI_LINT) fmt --diff

# The exported Go API against that of the first release.
apidiff:
	verification/released/apidiff.sh

# ruff and mypy are installed with the servers, where mypy finds the libraries that the Python files import.
PYTHON_BIN := .cache/servers/python/bin
# These use the current SDKs, which have an environment of their own.
CURRENT_SDKS := verification/servers/testdata/sketches/python verification/bench/helpdesk.py
lint-python:
	verification/servers/install.sh
	$(PYTHON_BIN)/ruff check --no-cache .
	$(PYTHON_BIN)/ruff format --no-cache --check $$(git ls-files '*.py')
	$(PYTHON_BIN)/mypy --strict --cache-dir .cache/mypy $$(git ls-files '*.py' $(CURRENT_SDKS:%=':!%'))
	$(PYTHON_BIN)/mypy --strict --cache-dir .cache/mypy-sdks --python-executable .cache/servers/sdks/bin/python $(CURRENT_SDKS)

generate:
	DROPTEST_UPDATE=1 go test -count=1 -run 'Schema|Golden' ./...

# `make test` runs each fuzz target on its seeds. This searches for new inputs.
FUZZTIME ?= 30s
fuzz:
	git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x "./$$(dirname $$file)" || exit; \
	done

# The tracked files, as they are now.
secrets:
	rm -rf .cache/tracked && mkdir -p .cache/tracked
	git ls-files -z | tar --null -cf - -T - | tar -xf - -C .cache/tracked
	go run github.com/zricethezav/gitleaks/v8@v8.28.0 dir --config .gitleaks.toml --no-banner --redact --verbose .cache/tracked
	rm -r .cache/tracked

vuln:
	go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./...

train:
	DROPTEST_TRAIN=1 go test -count=1 -v -run Train ./stages/internal/guard/firewall ./stages/internal/detect

# Today's verdicts against those of the first release. ONLY=reference picks the runs whose names match.
verdicts:
	go test -tags verify -vet=off -count=1 -parallel 4 -timeout 15m -run 'TestReleasedVerdicts/$(ONLY)' ./verification/released

verify: verdicts
	verification/servers/install.sh
	verification/servers/offline.sh go test -tags verify -vet=off -count=1 -timeout 15m -v ./verification/servers

# A slow sweep over published stateful servers. LIST=NAME takes verification/servers/stores/NAME.yaml, and rewrites
# verification/results/stores-NAME.json. FLAGS=--help shows how to narrow it.
LIST ?= known
verify-stores: build
	go test -tags verify ./verification/servers/stores
	go run -tags verify ./verification/servers/stores verification/servers/stores/$(LIST).yaml \
		--out verification/results/stores-$(LIST).json $(FLAGS)

# Real databases that hold rows of the user's. It needs micromamba, and is too slow for CI.
verify-backends:
	verification/servers/install.sh
	verification/servers/backends/install.sh
	verification/servers/offline.sh go test -tags verify,backends -vet=off -count=1 -timeout 1h -v -run Backend ./verification/servers

# A leak across three published servers, and a published server's root. It is too slow for CI.
verify-flows:
	verification/servers/install.sh
	verification/servers/offline.sh go test -tags verify,backends -vet=off -count=1 -timeout 1h -v -run 'ThreeServers|ItsRoot' ./verification/servers

# The start page from a fresh clone, after `go install`. `make verify` follows it from an archive.
verify-start:
	verification/servers/install.sh
	verification/servers/offline.sh go test -tags verify,backends -vet=off -count=1 -timeout 30m -v -run StartPageFromAClone ./verification/servers

verify-cluster:
	DROPTEST_CLUSTER_RUNS=200 go test -count=1 -timeout 40m -v -run 'Survives|FourWorkers|Kills|ReusingConnections' ./verification

# MODEL=path/Modelfile serves a model of your own, and THREADS=N gives Ollama more than one thread.
verify-model:
	verification/model/install.sh
	verification/servers/install.sh
	MODEL="$$([ -z "$$MODEL" ] || realpath "$$MODEL")" verification/servers/offline.sh go test -tags verifymodel -count=1 -timeout 2h -v ./verification/model

# DROPTEST_DATA is a folder that holds injecagent. CASES=N plays more than 10.
verify-injecagent:
	verification/model/install.sh
	MODEL="$$([ -z "$$MODEL" ] || realpath "$$MODEL")" DROPTEST_DATA="$$(realpath "$${DROPTEST_DATA:?name the data folder}")" \
		verification/servers/offline.sh go test -tags verifymodel -count=1 -timeout 8h -v -run InjecAgent ./verification/model

# Rewrites verification/results/mutation.json. ONLY=NAME,NAME takes just those mutants, and writes no result.
verify-mutation: build
	bin/droptest-verify mutation $(if $(ONLY),--only $(ONLY),--out verification/results/mutation.json)

# These three rewrite a file in verification/results; `make generate` then rewrites docs/measurements.md.
# verify-recall needs servers that you have started, as that page says.
verify-recall: build
	bin/droptest-verify recall --authorize dvmcp --out verification/results/recall.json

# A finished campaign is not run again. For a new release, give CAMPAIGNS a fresh folder.
CAMPAIGNS ?= .droptest/campaigns
define campaign
	PATH="$(CURDIR)/bin:$$PATH" verification/servers/offline.sh go test -tags verify,campaign -count=1 -timeout 1h -v ./verification/servers -run $(2) -args -- --out $(CAMPAIGNS)/$(1)
	bin/droptest-verify campaign $(CAMPAIGNS)/$(1) --out verification/results/$(1).json
endef

verify-precision: build
	verification/servers/install.sh
	$(call campaign,precision,PrecisionCampaign)

verify-campaign: build
	verification/servers/install.sh
	verification/servers/sdk-example.sh
	$(call campaign,third-party,ThirdPartyCampaign)

# ONLY=peers,memory measures just those parts; docs/performance.md lists them. FLAGS=--try stores nothing.
bench:
	verification/bench/install.sh
	go test -tags bench ./verification/bench
	go build -tags bench -ldflags=-w -o .cache/bench/bin/ ./...
	verification/servers/offline.sh .cache/bench/bin/bench --only=$(ONLY) $(FLAGS)

clean:
	rm -rf bin dist .cache
