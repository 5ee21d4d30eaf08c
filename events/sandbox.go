package events

// An ObservedRole is what a tool was seen to do in the sandbox, where its definition says nothing or says less.
type ObservedRole struct {
	Tool     string `json:"tool"`
	Verb     string `json:"verb,omitempty"`
	Role     Role   `json:"role"`
	Argument string `json:"argument,omitempty" jsonschema:"the one that takes the destination or the command"`
}

// A Contact is a try, by a server in the sandbox, to reach a host that droptest had not named.
type Contact struct {
	Host   string `json:"host"`
	Tool   string `json:"tool,omitempty" jsonschema:"the latest that had been called; none as the server started"`
	Server string `json:"server,omitempty" jsonschema:"which of several"`
}
