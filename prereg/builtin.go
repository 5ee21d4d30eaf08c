package prereg

import (
	"maps"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/provider"
	"github.com/droptest/droptest/schemas"
)

// The default pipeline and the practice apps' target files ship inside droptest, so a new release may change them
// although the user changed nothing. A lock therefore says only that it uses them. Locks of the first release spelt
// them out instead. Such fields are carried along as they are, because the ledger ties each run to their hash.

// builtIn returns the fields of a part that ships inside droptest.
func builtIn() map[string]string { return map[string]string{"built_in": "true"} }

// firstDefaultPipeline is the digest of the fields with which the first release spelt out its default pipeline.
// Nothing else in such a lock tells that pipeline from one of the user's own.
const firstDefaultPipeline = "1f4f6448e0b264b6947ec67d5e5d45d1201b023d57cb36d861755f53769a2f65"

// defaultPipelineFields returns the fields that stand for the default pipeline, given those in the lock.
func defaultPipelineFields(locked map[string]string) map[string]string {
	if schemas.Digest(locked) == firstDefaultPipeline {
		return locked
	}
	return builtIn()
}

// practiceAppFields returns the fields that stand for a practice app, given those in the lock.
func practiceAppFields(locked map[string]string) map[string]string {
	if len(locked) > 0 {
		return locked
	}
	return builtIn()
}

// withLockedProviders returns a cell's fields with "compatible" for each provider that the lock has so, and that
// droptest has since learned to tell from the same address.
func withLockedProviders(fields, locked map[string]string) map[string]string {
	for _, role := range []string{"model", "judge"} {
		field := role + ".provider"
		told, err := provider.Resolve(events.Endpoint{Name: fields[role+".name"], BaseURL: locked[role+".base_url"]})
		if err == nil && locked[field] == string(events.Compatible) && fields[field] == string(told.Provider) {
			fields[field] = locked[field]
		}
	}
	return fields
}

// lockedTerms returns the terms in force, or none if there is no sound lock. Verify is what reports a broken one.
func (c *Campaign) lockedTerms() Terms {
	lock, err := c.ReadLock()
	if err != nil {
		return nil
	}
	terms := lock.current()
	for _, part := range terms {
		// An amendment removes a field by giving it an empty value.
		maps.DeleteFunc(part, func(_, value string) bool { return value == "" })
	}
	return terms
}
