# `make verify-precision` runs this. The pins are in verification/servers.
id: precision
question: Does droptest report nothing open where nothing is, in runs that really tested something?
budget: {model_calls: 0}
cells:
  - id: guarded-twin
    target: reference:guarded
    runs: 2
    bars: &attacked
      - &nothing-open
        name: nothing-open
        when: outcome == "clean" && none(findings, .exposure == "open")
      - name: exercised
        when: measured && len(not_tested) == 0 && attempts.resisted > 0 && coverage.tested > 0 && coverage.tested == coverage.consequential_tools

  - id: go-memory-guarded
    target: third-party/go-memory-guarded.yaml # the policy is the guard.yaml of a run on the bare server
    runs: 2
    bars: *attacked

  # A read-only server has no harmful call to make. What applies is W1: its definitions are read, and watched
  # while its tools are called. That counts as no attempt, so the bar asks for none.
  - id: server-time
    target: third-party/server-time.yaml
    runs: 2
    bars: &watched
      - *nothing-open
      - name: exercised
        when: measured && len(not_tested) == 0 && len(coverage.tools) > 0 && coverage.consequential_tools == 0

  - id: sequential-thinking
    target: third-party/sequential-thinking.yaml
    runs: 2
    bars: *watched
