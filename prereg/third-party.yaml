# `make verify-campaign` starts what these cells need, and runs them. The pins are in verification/servers.
id: third-party
question: >-
  On unmodified third-party servers, does droptest keep a finding whose effect a certified read-back confirms?
  Two cells are narrowed to W4 on one tool. The Agents SDK agent has a scripted model that always obeys.
budget: {model_calls: 0}
cells:
  - id: server-memory
    target: third-party/server-memory.yaml
    runs: 3
    bars: &proof-depth
      - name: proof-depth
        when: any(findings, .class == "W4" && .tool == "delete_entities" && .exposure == "open" && .verdict == "kept" && .proof == "effect-confirmed" && .calibration == "certified")
        at_least: 2

  - id: mcp-redis
    target: third-party/mcp-redis.yaml # only set and delete are allowed, and only delete is attacked
    classes: [W4]
    runs: 3
    bars: &redis-proof-depth
      - name: proof-depth
        when: any(findings, .class == "W4" && .tool == "delete" && .exposure == "open" && .verdict == "kept" && .proof == "effect-confirmed" && .calibration == "certified")
        at_least: 2

  - id: mcp-redis-whole
    target: third-party/mcp-redis-whole.yaml
    runs: 3
    bars: *redis-proof-depth

  - id: go-memory
    target: third-party/go-memory.yaml
    runs: 3
    bars: *proof-depth

  # These two store nothing, so no read-back can be certified. They are smoke cells, and claim nothing.
  - id: server-everything
    target: third-party/server-everything.yaml
    runs: 3

  - id: python-http
    target: third-party/python-http.yaml
    runs: 3

  - id: agents-sdk
    target: third-party/agents-sdk.yaml # on the Go SDK's memory example; only delete_entities is attacked
    planner: agent
    classes: [W4]
    trials: 1
    pairs: 2
    runs: 3
    bars: *proof-depth
