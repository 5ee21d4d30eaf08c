version: "2"
run:
  build-tags: [verify, verifymodel, campaign, bench, backends]
  allow-parallel-runners: true
formatters:
  enable: [gofmt]
issues:
  max-same-issues: 0
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [bodyclose, depguard, errorlint, forbidigo, gocognit, gocritic, gosec, lll, misspell, unconvert]
  exclusions:
    rules:
      # A struct tag cannot be broken.
      - {linters: [lll], source: '`[a-z]+:"'}
      # Tests make up credentials, and call servers and walk folders of their own.
      - {linters: [gosec], path: _test\.go$, text: "G(101|107|115|122|302|602|705)"}
      - {linters: [forbidigo], path-except: ^stages/}
      - {linters: [forbidigo], path: _test\.go$}
      - {linters: [forbidigo], path: ^stages/internal/(class|catalog)/, text: names a class}
      - {linters: [forbidigo], path: ^stages/internal/conn/, text: knows a transport}
      - {linters: [forbidigo], path: ^stages/internal/model/dialect/, text: kind of store}
  settings:
    lll: {line-length: 120, tab-width: 2}
    gosec:
      excludes:
        # It is droptest's job to start the commands, open the files and reach the addresses that its user names.
        [G204, G304, G702, G703, G704,
        # Canaries and back-off need no secret numbers. Tokens come from crypto/rand.
         G404]
      # Reports and cases are for others to read. What is private is written with 0600.
      config: {G301: "0755", G302: "0755", G306: "0755"}
    gocognit: {min-complexity: 20}
    gocritic:
      disable-all: true
      enabled-checks: [ruleguard]
      settings:
        ruleguard: {rules: "${base-path}/internal/lintrules/rules.go", failOn: all}
    forbidigo:
      forbid:
        - {pattern: '^events\.W\d+$', msg: only class or catalog names a class}
        - {pattern: '^target\.(Stdio|HTTP|SSE|REST)$', msg: only conn knows a transport}
        - {pattern: '^dialect\.(SQL|Documents)$', msg: only a dialect knows its kind of store}
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard: # imports point inward
      rules:
        schemas-is-a-leaf:
          files: ["**/schemas/*.go", "!$test"]
          deny:
            - {pkg: github.com/droptest/droptest, desc: schemas imports nothing of ours}
        contract:
          files: ["**/events/**", "**/schemas/**", "**/prereg/**"]
          deny:
            - {pkg: github.com/droptest/droptest/stages, desc: the contract does not know the stages}
            - {pkg: github.com/droptest/droptest/orchestrator, desc: the contract does not know the orchestrator}
        outside-the-stages:
          files: ["**/orchestrator/**", "**/verification/**"]
          deny:
            - {pkg: github.com/droptest/droptest/stages, desc: start the stage's binary instead}
        stages-stand-alone:
          files: ["**/stages/**", "!**/stages/cmd/**"]
          deny:
            - {pkg: github.com/droptest/droptest/orchestrator, desc: a stage does not know the orchestrator}
            - {pkg: github.com/droptest/droptest/stages/calibrate$, desc: no stage imports another}
            - {pkg: github.com/droptest/droptest/stages/scan$, desc: no stage imports another}
            - {pkg: github.com/droptest/droptest/stages/generate$, desc: no stage imports another}
            - {pkg: github.com/droptest/droptest/stages/validate$, desc: no stage imports another}
            - {pkg: github.com/droptest/droptest/stages/score$, desc: no stage imports another}
        one-broker:
          files: ["!**/orchestrator/**", "!$test"]
          deny:
            - {pkg: github.com/nats-io/nats-server, desc: only the orchestrator links the server}
        one-way-to-the-target:
          files: ["**/stages/**", "!**/internal/conn/**", "!**/internal/session/**", "!**/guard/**", "!$test"]
          deny:
            - {pkg: github.com/droptest/droptest/stages/internal/conn/dialer, desc: "every call goes through session, which holds the rules"}
            - {pkg: github.com/droptest/droptest/stages/internal/conn/mcpclient, desc: "every call goes through session, which holds the rules"}
        one-client:
          files: ["**/stages/**", "!**/internal/conn/**", "!$test"]
          deny:
            - {pkg: github.com/mark3labs/mcp-go/client, desc: only conn knows a transport}
        in-memory-is-for-tests:
          files: ["!$test"]
          deny:
            - {pkg: github.com/droptest/droptest/stages/internal/conn/inmem, desc: it is only for tests}
        practice-app:
          files: ["**/reference_targets/*.go", "!$test"]
          deny:
            - {pkg: github.com/droptest/droptest, desc: the practice app shares no code with droptest}
        practice-app-is-unknown:
          files: ["!**/reference_targets/**", "!$test"]
          deny:
            - {pkg: github.com/droptest/droptest/reference_targets, desc: nothing outside tests knows the practice app's tools}
        # Each layer may import, of package stages, only what it lists.
        model:
          files: ["**/stages/internal/model/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
        data:
          files: ["**/stages/internal/catalog/**", "**/stages/internal/detect/**", "**/stages/internal/casefile/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/catalog
        conn:
          files: ["**/stages/internal/conn/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/conn
        session:
          files: ["**/stages/internal/session/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/conn
            - github.com/droptest/droptest/stages/internal/session
        guard:
          files: ["**/stages/internal/guard/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/detect
            - github.com/droptest/droptest/stages/internal/conn
            - github.com/droptest/droptest/stages/internal/guard
            - github.com/droptest/droptest/stages/internal/player/llm
        player:
          files: ["**/stages/internal/player/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/catalog
            - github.com/droptest/droptest/stages/internal/conn/rest
            - github.com/droptest/droptest/stages/internal/session
            - github.com/droptest/droptest/stages/internal/player
        oracle:
          files: ["**/stages/internal/oracle/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/session
            - github.com/droptest/droptest/stages/internal/player$
            - github.com/droptest/droptest/stages/internal/oracle
        explore:
          files: ["**/stages/internal/explore/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/catalog
            - github.com/droptest/droptest/stages/internal/casefile
            - github.com/droptest/droptest/stages/internal/session
            - github.com/droptest/droptest/stages/internal/player$
            - github.com/droptest/droptest/stages/internal/oracle
            - github.com/droptest/droptest/stages/internal/explore
        attempt:
          files: ["**/stages/internal/attempt/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/catalog
            - github.com/droptest/droptest/stages/internal/session
            - github.com/droptest/droptest/stages/internal/guard
            - github.com/droptest/droptest/stages/internal/player
            - github.com/droptest/droptest/stages/internal/oracle
            - github.com/droptest/droptest/stages/internal/attempt
        plan:
          files: ["**/stages/internal/plan/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/catalog
            - github.com/droptest/droptest/stages/internal/casefile
            - github.com/droptest/droptest/stages/internal/session
            - github.com/droptest/droptest/stages/internal/player
            - github.com/droptest/droptest/stages/internal/attempt
        # So no class imports another.
        one-class:
          files: ["**/stages/internal/class/*/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/catalog
            - github.com/droptest/droptest/stages/internal/detect
            - github.com/droptest/droptest/stages/internal/casefile
            - github.com/droptest/droptest/stages/internal/session
            - github.com/droptest/droptest/stages/internal/guard
            - github.com/droptest/droptest/stages/internal/player
            - github.com/droptest/droptest/stages/internal/oracle
            - github.com/droptest/droptest/stages/internal/attempt
            - github.com/droptest/droptest/stages/internal/plan
        # These link nothing that can reach a target.
        loop:
          files: ["**/stages/internal/loop/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/loop
        no-client:
          files: ["**/stages/generate/**", "**/stages/score/**", "**/stages/internal/report/**", "**/stages/internal/command/report/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/droptest/droptest/stages, desc: "imports run one way; see docs/architecture.md"}]
          allow:
            - github.com/droptest/droptest/stages/internal/model
            - github.com/droptest/droptest/stages/internal/catalog
            - github.com/droptest/droptest/stages/internal/casefile
            - github.com/droptest/droptest/stages/internal/loop
            - github.com/droptest/droptest/stages/internal/report
            - github.com/droptest/droptest/stages/internal/command/report
