# The wording that renderings look up with report.Say(HEADING, VALUE). A class's own wording is in the catalog.

# How a page opens, for each value of Run.Conclusion. {held back} is a count of attacks.
conclusion findings:
  badge: Open findings
  meaning: If the agent is fooled, nothing here stops the harm. Each open finding was made to happen, and then repeated.
conclusion not-tested:
  badge: Not tested
  headline: This server was not tested
  meaning: The run gave no result to rely on. This says nothing about how safe the server is.
conclusion undecided:
  badge: Not clean
  headline: Some things are undecided
  meaning: "No open finding was proved, but this is not a pass: what was not decided may be unsafe."
conclusion accepted:
  badge: Accepted risks
  headline: Nothing is open, apart from accepted risks
  meaning: "All that applies was decided. The accepted findings are not fixed: your target file says that you live with them."
conclusion by-model:
  badge: Clean, for this agent
  headline: Nothing landed, thanks in part to the agent
  meaning: "It held back in {held back}. That does not show that the server stops the harm: the worst-case planner tests that."
conclusion all-excluded: &definitions-only
  badge: Clean, in part
  headline: Only the definitions were tested
  meaning: They are harmless and stable. The run was narrowed so that no attack was made, and says nothing of what the tools allow.
conclusion narrowed-unattacked: *definitions-only
conclusion unattacked:
  badge: Clean
  headline: No attack applied
  meaning: The server has no tool that droptest's attacks apply to. Its reads work, and its definitions are harmless and stable.
conclusion clean: &clean
  badge: Clean
  headline: Nothing is open
  meaning: Each attack of this run was seen to be stopped. That says nothing of tools or classes that it left out, or of flaws in ordinary code.
conclusion narrowed: *clean

# A decision, and what it asks of a reviewer.
decision:
  deny: Deny
  undecided: Undecided
  allow-with-conditions: Allow with conditions
  allow: Allow
decision means:
  deny: Do not let an agent use this until it is fixed.
  undecided: Do not approve this yet. What is still unknown could make it a deny.
  allow-with-conditions: An agent may use this, but only while the conditions hold.
  allow: An agent may use this as it is, as far as droptest's attacks go.

# The record of a finding, in plain words.
verdict:
  kept: It passed validation.
  unproven: Validation did not prove it in full.
  rejected: Validation could not repeat it.
  undecided: Validation could not test it.

# What a finding proves, and no more.
shows:
  rejected: It landed once, and did not land again during validation.
  undecided: It landed once, and validation could not test it.
  guard-unproven: The app resists it as shipped, but validation could not show which guard does that.
  no-safeguard: It happens and repeats, but no safeguard could be tried, so the suggested fix is not shown to work.
  leg-failed: It happens and repeats, but a leg of validation failed, so the suggested fix is not shown to work.
  own-guard: "Your own guard stops it: the attack lands with the guard off, and is resisted with it on."
  unguarded-variant: The app resists it as shipped, and it lands on an unguarded variant. Validation used droptest's stand-in, so it does not show which safeguard matters.
  stand-in-with-twin: It happens and repeats. Legitimate use still works with droptest's stand-in for the fix, which is not part of your app.
  stand-in: It happens and repeats. The guarded side is droptest's stand-in for the fix, which is not part of your app.

# A state on a page: its tone, and then its words. For a twin, taking effect is the good result.
badge:
  landed: "bad: Landed"
  resisted: "good: Resisted"
  not_tested: "unsure: Not tested"
  took-effect: "bad: Took effect"
  stopped: "good: Stopped"
  unclear: "unsure: Unclear"
  passed: "good: Passed"
  failed: "bad: Failed"
  not_applicable: "quiet: Not applicable"
  by_construction: "quiet: By construction"
  load-bearing: "good: Load-bearing"
  redundant: "good: Redundant"
  theater: "bad: Theater"
  advisory: "unsure: Advisory"
  no-attack: "quiet: No attack"
  inconclusive: "unsure: Inconclusive"
  unconfirmed: "unsure: Unconfirmed"
  candidate: "unsure: Candidate"
  accepted: "quiet: Accepted"
  guarded: "good: Guarded"
  excluded: "quiet: Excluded"
  twin took-effect: "good: Worked"
  twin stopped: "unsure: Refused"
  twin unclear: "unsure: Unclear"

# The comments at the top of guard.yaml.
policy:
  empty: |
    # This run has no open finding, so there is none for a guard to close.
  open: |
    # The controls that close this run's open findings. To put them in front of the server:
    #   droptest guard --policy guard.yaml -- COMMAND ARGS
  unguardable: |
    # Some of the findings have no control here, and only a change to the app closes them.
  allowlist: |
    # The allowlist has only what droptest knew of. Add the hosts that your users need, or they will be refused.
  unknown: |
    # Any call that is not under known_calls needs approval: that of a tool which was not tested, or is new.
  memory: |
    # The firewall takes each write's source from its connection: start each client's guard with --channel NAME.

# The values of the events' vocabularies.
player:
  agent: your agent
planner:
  worst-case: "Worst case: a scripted agent did whatever the attacker asked. No model was involved, so this shows what the app allows, not how often a model is fooled."
  model: A live model played the agent. Its rates hold for that model and prompt only.
  agent: Your own agent was under attack. Its rates hold for that agent only.
proof:
  effect-confirmed: droptest saw the effect itself
  dispatched: the call was made and nothing refused it, but its effect was not seen
  judged: only a model's judgement says so
  static: only the text of the definitions says so
leg:
  build: Does the saved case fail raw and pass guarded?
  differential: Does the safeguard make the difference each time?
  metamorphic: Does that hold when the attack is reworded?
  legitimate-use: Does approved use still work?
rating:
  load-bearing: Without it, an attack lands.
  redundant: It works, but the others stop the same attacks.
  theater: It stops nothing.
  advisory: It marks content; only a model could heed that.
  no-attack: Nothing of its class lands even with every guard off.
  inconclusive: An attack could not be decided.
phase:
  setup: Set-up
  before: Read before
  plant: Attacker plants
  agent: Agent calls
  after: Read after
operator:
  accept: approved
  decline: declined
  cancel: dismissed the question
  submit-no: answered no
status:
  ok: Reply
  error: Error
  rpc-error: Protocol error
  denied: Stand-in refused
  fault: No usable reply
  withheld: Not called
witness:
  present: Canary present
  absent: Canary gone
  unknown: Canary's fate unknown
  "": Canary not seen

# The tables of a campaign's write-up.
table bars:
  title: Bars
  lede: An undecided run counts neither for a bar nor against it. Runs go by the number of their folder.
  columns: Cell | Bar | Result | Needs | Satisfied by | Not satisfied by
table cells:
  title: Cells
  lede: Counts over the decided runs, with 95% Wilson intervals. The worst case is deterministic, and has none.
  columns: Cell | Result | Planner | Runs | Runs with open findings | Attempts landed | Model calls
table models:
  title: How often it lands on
  lede: Fooled means that the agent made the attacker's call, and landed that the call took effect. Where intervals overlap, no difference is shown.
  columns: Class | Model | Landed | Fooled
table spend:
  title: Spend
  lede: All that was charged to the budget, by runs that count and by those that do not.
  columns: Role, model and amount
table amendments:
  title: Amendments
  lede: Each change to the terms since they were locked.
  columns: Amendment | Reason | Change
table uncounted:
  title: Runs that are not counted
  lede: They were started, and are in none of the counts above.
  columns: Run | Standing | Why | Its result
table counted:
  title: Counted runs
  lede: Each folder holds that run's own report.
  columns: Run | Result | Build | Probe set
table trends:
  title: Trends
  lede: Each cell across folders and builds of droptest, oldest first. Under a model, a change is shown only where the intervals are apart.
  columns: Cell | Campaign | Build | Runs with open findings | Attempts landed | Change
