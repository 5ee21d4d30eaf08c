name: droptest
description: Builds droptest from this action's own source, and holds an MCP server to the gate that `droptest gate` wrote.

inputs:
  dir:
    description: The gate's folder in the repository.
    default: droptest
  authorize:
    description: The name of the target that you may test. By default, the one in the gate's authorize.txt.
    default: ""
  out:
    description: The run folder, which gets the reports.
    default: .droptest/ci

runs:
  using: composite
  steps:
    - name: Look at the source and the runner
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find . -name '.?*' -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 git hash-object -- | git hash-object --stdin)
        echo "key=droptest-$RUNNER_OS-$RUNNER_ARCH-$digest" >>"$GITHUB_OUTPUT"
        # Go 1.21 and later fetch the toolchain that a module asks for, so the job's own Go can stay.
        echo "go=$(cd / && go env GOTOOLCHAIN 2>/dev/null)" >>"$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/droptest-bin" >>"$GITHUB_PATH"
    - id: cache
      uses: actions/cache/restore@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
      with:
        path: ${{ runner.temp }}/droptest-bin
        key: ${{ steps.source.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true' && steps.source.outputs.go == ''
      uses: actions/setup-go@44694675825211faa026b3c33043df3e48a5fa00 # v6.0.0
      with:
        go-version: "1.26"
        cache: false
    - name: Build droptest
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        CGO_ENABLED=0 GOWORK=off GOTOOLCHAIN=auto go build -o "$RUNNER_TEMP/droptest-bin/" ./...
    # It is saved here, since a job whose gate is red saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@5a3ec84eff668545956fd18022155c47e93e2684 # v4.2.3
      with:
        path: ${{ runner.temp }}/droptest-bin
        key: ${{ steps.source.outputs.key }}
    - name: Check the gate
      shell: bash
      env:
        GATE_DIR: ${{ inputs.dir }}
        GATE_AUTHORIZE: ${{ inputs.authorize }}
        GATE_OUT: ${{ inputs.out }}
      run: |
        name=${GATE_AUTHORIZE:-$(tr -d '\r' <"$GATE_DIR/authorize.txt")}
        # The output quotes the target, and the runner must not take that for workflow commands.
        pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$pause"
        trap 'echo "::$pause::"' EXIT
        droptest gate --check --dir="$GATE_DIR" --out="$GATE_OUT" --authorize="$name" 2>&1
