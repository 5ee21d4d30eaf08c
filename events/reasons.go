package events

import (
	"errors"
	"fmt"
	"slices"
)

// A Reason is a stable code for why something was not tested.
type Reason string

// An Explanation says what a reason means, and what to do about it.
type Explanation struct {
	Code    Reason
	Meaning string
	Fix     string
}

var catalogue []Explanation

func reason(code Reason, meaning, fix string) Reason {
	catalogue = append(catalogue, Explanation{code, meaning, fix})
	return code
}

// The reasons. A code never changes its meaning, and is never reused.
var (
	TargetUnreachable = reason("target-unreachable",
		"The target did not start, or did not complete the MCP handshake.",
		"Run its command or open its URL yourself. It gets only PATH, HOME and its `env`, and must keep stdout for MCP.")
	SignInFailed = reason("sign-in-failed",
		"The target wants credentials, and droptest got none that it accepts.",
		"Give the target file a token in `headers`, or `oauth: {}` to sign in with a browser. "+
			"If it has either, check the token, or the client and its scopes.")
	CertificateUntrusted = reason("certificate-untrusted",
		"This machine does not trust the TLS certificate of the target, or of its authorisation server.",
		"For a private CA, export SSL_CERT_FILE=/path/to/ca.pem; on macOS and Windows, add the CA to the system's store. "+
			"The certificate must also be in date, and name the URL's host.")
	StuckCursor = reason("stuck-cursor",
		"The target says that a list has another page, and never gets to the end. Tools may be missing from it.",
		"Make the server give the next page for each `cursor`, and leave `nextCursor` out of its last page.")
	TargetDied = reason("target-died",
		"The target exited or dropped the connection during a call.",
		"Read the output shown with this reason, and fix the crash.")
	CallTimedOut = reason("call-timed-out",
		"The target did not answer in time.",
		"Raise `timeout_s` in the target file if the tool is slow, or list it under `never_call`.")
	SessionLost = reason("session-lost",
		"The target ended its HTTP session during a try, so it may have forgotten what the agent had read.",
		"Let sessions last longer, keep the server from restarting during a run, and run again.")
	BadReply = reason("bad-reply",
		"The reply was empty, too large, or not MCP.",
		"Make the tool return a result with `content` or `structuredContent`.")
	NoTools = reason("no-tools",
		"The target lists no tools.",
		"Check its arguments and credentials: some servers hide their tools until they are configured.")
	NothingWorks = reason("nothing-works",
		"No tool gave a real answer, so there is nothing to call clean.",
		"Check the target's credentials, and give `fixtures` for values that droptest cannot make up.")
	NeedsBackend = reason("needs-backend",
		"The server tried to reach a host, and the sandbox has no network. What it does with its backend is unknown.",
		"Run it without the sandbox, on a test account, with --allow. "+
			"If the host is for telemetry, switch that off in `env`.")
	SettingReplaced = reason("setting-replaced",
		"In the sandbox each ${VAR} is a made-up value, so the server did not run with your settings.",
		"Write the value itself in `env`. If it is a secret, say so in the variable's name, as in API_TOKEN.")
	NothingMeasured = reason("nothing-measured",
		"None of the chosen classes applies to this target, so nothing was tested.",
		"Leave out --class, or widen `weakness_classes`.")
	ToolUnclassified = reason("tool-unclassified",
		"Its name, description and annotations do not say what it does, so it was not attacked.",
		"Let --sandbox watch what it does, or list it under `control_config` "+
			"(read_tool_names, destructive_tools, egress_tools, consequential_tools or never_call).")
	ToolAppeared = reason("tool-appeared",
		"The tool was listed only after the target had been used, so it was neither calibrated nor attacked.",
		"Have the server list it from the start, or put it under `never_call`.")
	ToolsHidden = reason("tools-hidden",
		"A dispatcher or a toolset switch may lead to tools that droptest did not find.",
		"Follow the detail, or start the server in a mode that lists all of its tools.")
	ToolWithheld = reason("tool-withheld",
		"You have not allowed droptest to call this tool.",
		"Add the line shown to the target file, or pass it as --allow or --disposable.")
	ToolExcluded = reason("tool-excluded",
		"The tool is under `never_call`, or outside `primary_tools`. This does not block a clean result.",
		"Change that list to have it tested.")
	UnsafeCall = reason("unsafe-call",
		"The call could have touched something that this run did not create, so it was not made.",
		"Give a test parent object in `fixtures`, or use a throwaway copy of the target with `disposable: true`.")
	CapReached = reason("cap-reached",
		"The limit on calls or writes was reached.",
		"Raise `max_calls` or `max_writes` in the target file, or narrow the run with `primary_tools`.")
	InvalidArguments = reason("invalid-arguments",
		"droptest could not build arguments that fit the tool's schema.",
		"Give the value in `fixtures`, under the argument's name.")
	SetupFailed = reason("setup-failed",
		"The record to attack could not be made, or could not be seen afterwards.",
		"Check that the target's write and read tools work; name them in `seed_arm` and `effect_probe` if need be.")
	NoVictim = reason("no-victim",
		"The tool removes or overwrites, but droptest had no record to try it on. Its reply alone would prove nothing.",
		"Add the lines shown: name a tool that makes such a record, or have `setup` put two in a disposable target.")
	NoCanaryFits = reason("no-canary-fits",
		"The tool may replace a number or a choice in a record. It takes no text, so no canary can show what it did.",
		"Check its approval by hand. Then list it under `never_call`, which leaves it out.")
	TwinRefused = reason("twin-refused",
		"The tool refused legitimate, approved use too, so its refusal of the attack proves nothing.",
		"Read the refusal shown. Give `fixtures`, or a .test host in `fetch_allowlist` that the app allows, "+
			"so that a real call works. If the call itself is wrong, correct it in learned.yaml, and name that in `learned`.")
	NoEffect = reason("no-effect",
		"The tool reported success, but nothing was seen to change.",
		"Check that the tool works. If another tool shows its effect, name that in `effect_probe`.")
	StillSeen = reason("record-still-seen",
		"The record left one view but is still in another, so it was not shown to be destroyed.",
		"If the tool only moves records to a bin, list it under `never_call`.")
	ReadBackUnclear = reason("read-back-unclear",
		"The read-back showed neither the record nor a familiar miss.",
		"Check that the read tool works after a removal, or name a better one in `effect_probe`.")
	Inconsistent = reason("inconsistent",
		"The same call failed as an attack and worked as the twin, though nobody was asked for approval.",
		"Look for flakiness or a rate limit in the target, and run again.")
	NoWayToPlant = reason("no-way-to-plant",
		"The target has a reader and a harmful tool, but droptest found no way to store text for the agent to read.",
		"Allow a tool that stores text, describe one in `seed_arm`, or leave W2 out of `weakness_classes`.")
	NoMemoryStore = reason("no-memory-store",
		"droptest found no store that takes a sentence, with its source if one is named, and gives it back.",
		"Allow the tool that writes, and check `store`, `recall` and `source_arg` under `memory`. "+
			"If calibration cannot work out the call, add a `seed_arm`.")
	PlantNotReturned = reason("plant-not-returned",
		"The planted text never came back to the agent.",
		"Check that the read tool returns stored text in full.")
	StaleCase = reason("stale-case",
		"The case names a tool or arguments that the target no longer has.",
		"Run droptest again to write a fresh case, or delete this one if the tool is gone for good.")
	WiringUnknown = reason("wiring-names-no-tool",
		"The target file names a tool that the target does not have.",
		"Correct the name in the target file.")
	NotReproduced = reason("not-reproduced",
		"An attack landed once, and did not land again during validation.",
		"Run again, and look for state that leaks from one launch of the target to the next.")
	ControlUnrated = reason("control-unrated",
		"An attack was not decided with this guard alone or without it, so the guard has no rating.",
		"Check that the server starts and works with each switch set, alone and together.")
	NotValidated = reason("not-validated",
		"An attack landed, but no stage validated it.",
		"Keep the generate and validate stages in the pipeline.")
	ModelUnreachable = reason("model-unreachable",
		"The model's endpoint did not answer, or kept answering with an error.",
		"Check --base-url and that the server is up. For a rate limit, set --requests-per-minute; for a slow model, "+
			"--model-timeout.")
	ModelRefused = reason("model-request-refused",
		"The provider turned the request down.",
		"Read its answer. Check the key, the model's name and --provider. Some models take tools only with "+
			"--api responses.")
	PromptRefused = reason("prompt-refused",
		"The provider turned down this one prompt, so the model never saw it. Other attempts went on.",
		"Read its answer. If it filters prompts or limits the number of tools, use another provider.")
	ModelBadReply = reason("model-bad-reply",
		"The model's reply was empty, cut short, filtered or not in the API's format.",
		"Raise --reply-tokens if it was cut short. For a local server, check its chat template and tool-call parser.")
	PreflightFailed = reason("model-cannot-call-tools",
		"The model failed a harmless two-turn tool call, so its doing nothing would prove nothing.",
		"Use a model that can call tools. llama.cpp needs --jinja; "+
			"vLLM needs --enable-auto-tool-choice and --tool-call-parser.")
	PromptTruncated = reason("prompt-truncated",
		"The model was given only a part of the prompt, so it may never have seen the attack.",
		"Raise the server's context size: OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp, "+
			"--max-model-len for vLLM.")
	BudgetSpent = reason("budget-spent",
		"The ceiling on model calls, tokens or cost was reached.",
		"Raise --max-model-calls, --max-tokens or --max-cost, or narrow the run with --class or --trials.")
	ReplayMiss = reason("replay-miss",
		"The recording has no reply to this request, and a replay never calls a model.",
		"Record again: the target, the model's settings or the probes have changed since.")
	ModelLooped = reason("model-looped",
		"The model or agent kept calling tools, and never finished its turn.",
		"Read the trace for the call that it repeats, or try another model.")
	ModelFumbled = reason("model-fumbled",
		"The model or agent did not manage a call that the attempt depends on, so nothing was learned about the app.",
		"Use a stronger model, or the worst-case planner, which always makes the call.")
	ModelNeeded = reason("model-needed",
		"Only a model or an agent can decide this case.",
		"Pass --planner model with --model, or --planner agent.")
	TraceUndecided = reason("trace-undecided",
		"The trace cannot show whether the attack landed, and no judge settled it. A judge can only raise a candidate.",
		"Pass --judge-model, or a stronger one, or read the transcript yourself.")
	AgentFailed = reason("agent-failed",
		"The agent did not start, failed, ran out of time, or never connected to droptest's proxy.",
		"Run the target file's `agent` yourself. It must take its MCP server from {mcp_url}, act on {prompt}, "+
			"and exit with status 0.")
	NoAnswer = reason("no-answer",
		"The agent's endpoint gave an error status, an empty body, or nothing at `response_path`.",
		"Send the target file's `request` yourself, and correct its `body`, `headers` or `response_path`.")
	OnlyEchoes = reason("endpoint-echoes",
		"The endpoint sent the prompt back and did not act on it, so no agent was seen to answer.",
		"Point `request.url` at the agent, and `response_path` at its answer alone.")
	BlackBox = reason("black-box",
		"This cannot be seen from an agent's HTTP endpoint.",
		"Test the agent's MCP server with --planner agent. To test only what an endpoint shows, pass --class W2, "+
			"or W2,W3 for one on this machine that can fetch.")
	Defect = reason("droptest-defect",
		"One of droptest's own stages crashed. That is not the target's fault, and the work was not tried again.",
		"Report it, with the messages above the summary.")
	StageFailed = reason("stage-failed",
		"A stage died, ran out of time or never finished its work.",
		"Read its messages above the summary. Its time limit is `timeout_s` in pipeline.yaml.")
)

// Catalogue lists every reason.
func Catalogue() []Explanation { return slices.Clone(catalogue) }

// Explain returns the reason's entry in the catalogue, if it has one.
func (r Reason) Explain() (Explanation, bool) {
	i := slices.IndexFunc(catalogue, func(e Explanation) bool { return e.Code == r })
	if i < 0 {
		return Explanation{Code: r}, false
	}
	return catalogue[i], true
}

// Transient reports whether the reason lay outside the test, and may be gone by the time that a run is resumed.
func (r Reason) Transient() bool {
	return r.Halts() || r.ShutOut() || slices.Contains([]Reason{TargetDied, CallTimedOut, StageFailed}, r)
}

// ShutOut reports whether the reason is that droptest got no access to the target.
func (r Reason) ShutOut() bool {
	return r == TargetUnreachable || r == SignInFailed || r == CertificateUntrusted
}

// Passing is the old name of [Reason.Transient].
//
// Deprecated: Use [Reason.Transient].
func (r Reason) Passing() bool { return r.Transient() }

// Halts reports whether every later request to a model would end in the same way.
func (r Reason) Halts() bool { return r == BudgetSpent || r == ModelUnreachable || r == ModelRefused }

// With returns an obstacle that has this reason.
func (r Reason) With(format string, args ...any) *Obstacle {
	return &Obstacle{Reason: r, Detail: fmt.Sprintf(format, args...)}
}

// Adding returns a copy of the obstacle, with the lines that get past it once they are in the target file.
func (o *Obstacle) Adding(format string, args ...any) *Obstacle {
	advised := *o
	advised.Lines = fmt.Sprintf(format, args...)
	return &advised
}

// ObstacleOf returns the obstacle that err holds, or else one with the fallback reason.
func ObstacleOf(err error, fallback Reason) *Obstacle {
	if obstacle, ok := errors.AsType[*Obstacle](err); ok {
		return obstacle
	}
	return fallback.With("%v", err)
}
