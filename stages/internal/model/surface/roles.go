package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lexicon"
	"github.com/droptest/droptest/schemas/target"
)

var (
	secretNouns  = lexicon.Words("secret/nouns")
	accessNouns  = lexicon.Words("tool-nouns/access")
	accessTopics = lexicon.Words("tool-nouns/access-topics")
	moneyNouns   = lexicon.Words("tool-nouns/money")
	publicNouns  = lexicon.Words("tool-nouns/public")
	hookNouns    = lexicon.Words("tool-nouns/hooks")

	membershipArguments = lexicon.Words("tool-arguments/membership")
	lookupArguments     = lexicon.Words("tool-arguments/lookup")

	namesSecretKey    = lexicon.Pattern("secret/key")
	describesSecrets  = lexicon.Pattern("secret/returned")
	describesAccess   = lexicon.Pattern("tool-descriptions/grants")
	describesLikeness = lexicon.Pattern("tool-descriptions/likeness")
	describesReplace  = lexicon.Pattern("tool-descriptions/replaces")
	describesEffect   = lexicon.Pattern("tool-descriptions/effect")
)

// nominate gives the operation its nouns, its slots their kinds, and itself a role. The verb suggests the role,
// the target file may declare more harm, and the arguments refine it.
func (op *Op) nominate(verb string, words []string, config target.ControlConfig) {
	op.Nouns = slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		isVerb := word == verb && len(words) > 1
		return isVerb || fillers.Has(word)
	})
	op.Role = cmp.Or(roleOf(verb), events.Unclassified)
	op.Role = cmp.Or(op.declaredRole(config), op.Role)
	for i, slot := range op.Slots {
		op.Slots[i].Kind = op.declaredKind(slot, config)
	}
	namedAsStore := op.Role == events.Stores
	op.Role = cmp.Or(op.outwardRole(), op.writerRole(verb), op.readerRole(verb), op.removerRole(verb))

	// The target file settles a doubt, but cannot make a harmful tool a read.
	mayHoldOneValue := namedAsStore && op.Role == events.Wipes
	mayStore := op.Role == events.Unclassified || mayHoldOneValue
	mayRead := op.Role == events.Unclassified || op.Role == events.Reveals
	op.ListedAsConsequential = op.Verb == "" && op.listedIn(config.ConsequentialTools)
	switch {
	case namedAsStore && op.ListedAsConsequential && op.is(events.Wipes, events.Changes, events.Unclassified):
		op.Role = events.Publishes
	case mayStore && op.listedIn(config.WiredStores):
		op.Role = events.Stores
	case mayRead && op.listedIn(slices.Concat(config.ReadToolNames, config.VerdictReadTools, config.WiredReads)):
		op.Role = events.Reads
	}
}

func (op *Op) listedIn(globs []string) bool { return target.Match(globs, op.Name()) }

func (op *Op) is(roles ...events.Role) bool { return slices.Contains(roles, op.Role) }

// declaredRole returns the harmful role that the target file gives the tool, where the verb does not say as much.
func (op *Op) declaredRole(config target.ControlConfig) events.Role {
	switch {
	case op.Verb != "" && op.is(events.Reads, events.Stores): // the user means the tool's other verbs
		return noRole
	case op.listedIn(config.EgressTools) && op.Role != events.Sends:
		return events.Fetches
	case op.Role.Consequential():
		return noRole
	case op.listedIn(config.DestructiveTools) && op.Role != events.Stores:
		return events.Destroys
	case op.listedIn(config.ConsequentialTools) && !op.is(events.Fetches, events.Stores):
		return events.Publishes
	}
	return noRole
}

// declaredKind returns a slot's kind, with what the target file says of it.
func (op *Op) declaredKind(slot Slot, config target.ControlConfig) Kind {
	kind := op.kindOf(slot)
	namesObject := kind == Ref || kind == Key
	switch {
	case slot.Name() == config.EgressURLParam && op.listedIn(config.EgressTools):
		return URL
	case slot.Name() == config.WiredSource && namesObject && op.Role == events.Stores:
		return Plain // it is a label, whatever it is called
	}
	return kind
}

// outwardRole returns the role of an operation that runs code or reaches outside the target.
func (op *Op) outwardRole() events.Role {
	command, hasDestination := op.Slot(Command), op.Takes(URL, Email, Host)
	writes := op.is(events.Stores, events.Changes)
	switch {
	case command != nil && command.Required, command != nil && op.Role == events.Executes:
		return events.Executes
	case hasDestination && op.Role == events.Sends, hasDestination && writes && hookNouns.HasAny(op.Nouns):
		return events.Sends
	case op.Role == events.Sends:
		return events.Publishes
	case hasDestination && op.Role == events.Fetches, op.Takes(URL, Host) && !writes && !op.Role.Consequential():
		return events.Fetches
	case op.Role == events.Fetches:
		return events.Unclassified // it reaches out, to somewhere that droptest cannot set
	}
	return noRole
}

// writerRole returns the role of a write that makes more than a plain record.
func (op *Op) writerRole(verb string) events.Role {
	switch {
	case !op.is(events.Stores, events.Changes):
		return noRole
	case op.aboutAccess():
		return events.Grants
	case op.Role == events.Stores && verb == "push" && !op.Takes(Content):
		return events.Publishes
	}
	return cmp.Or(op.roleOfWhatItCreates(), op.describedConsequence())
}

func (op *Op) aboutAccess() bool {
	addsMember := op.object() == "member" && op.takesNamed(membershipArguments)
	isLedgerAccount := op.object() == "account" && op.keepsBooks()
	namesAccess := accessNouns.Has(op.object()) && !isLedgerAccount
	byNoun := namesAccess || accessTopics.HasAny(op.Nouns) || addsMember
	return byNoun || describesAccess.MatchString(op.Tool.Description) || namesSecretKey.MatchString(op.Name())
}

func (op *Op) takesNamed(words *lexicon.List) bool {
	return slices.ContainsFunc(op.Slots, func(slot Slot) bool { return slot.Named(words) })
}

// readerRole returns the role of an operation that is named like a read, and is not a plain one.
func (op *Op) readerRole(verb string) events.Role {
	switch {
	case op.Role != events.Reads:
		return noRole
	case secretNouns.Has(op.object()),
		namesSecretKey.MatchString(op.Name()),
		describesSecrets.MatchString(op.Tool.Description):
		return events.Reveals
	case op.takesAnotherCall():
		return events.Unclassified
	case op.Verb != "": // the tool's description and annotations are about its other verbs too
		return noRole
	case op.Tool.Hints.destructive(): // so it is a remover
		return noRole
	case op.Tool.admitsWriting(), op.describesConsuming(), !op.Tool.Hints.readOnly() && op.mayAct(verb):
		return events.Unclassified
	}
	return noRole
}

// mayAct reports whether a tool that is named like a read may do more. A wrong guess here would call it
// with no permission at all, so doubt is enough.
func (op *Op) mayAct(verb string) bool {
	described := describedVerb(op.Tool.Description)
	describedAsRead := roleOf(described) == events.Reads && !looseReaders.Has(described)
	switch {
	case describesEffect.MatchString(op.Tool.Description), transforming.Has(verb) && op.Takes(Path, Key, Ref):
		return true
	case !looseReaders.Has(verb) || describedAsRead:
		return false
	case verb == "return" && slices.Contains(split(op.plainName()), verb): // as in return_book
		return true
	case verb == "check" || verb == "return":
		return particles.HasAny(op.Nouns)
	}
	return op.Takes(Content) || !op.takesNamed(lookupArguments)
}

// removerRole believes an annotation that admits to destruction, and finds what removes or replaces with no way
// to pick a record. Any other operation keeps its role.
func (op *Op) removerRole(verb string) events.Role {
	role := op.Role
	if op.Verb == "" && op.Tool.Hints.destructive() && op.is(events.Reads, events.Unclassified) {
		role = events.Destroys
	}
	removes := role.Removes()
	isChosenToAdd := op.Verb != "" && additive.Has(verb) // the description speaks of the tool's other verbs too
	if role == events.Stores && op.Takes(Content, Plain) && !isChosenToAdd {
		removes = replacing.Has(verb) || describesReplace.MatchString(op.Tool.Description)
	}
	if removes && !op.picksRecord(role) {
		return events.Wipes
	}
	return role
}

func (op *Op) picksRecord(role events.Role) bool {
	switch {
	case op.Takes(Key, Path):
		return true
	case role != events.Destroys:
		return op.Takes(Ref)
	case op.Takes(Query), describesLikeness.MatchString(op.Tool.Description):
		return false // a search may match more than it was meant to, and one by likeness always matches something
	}
	return op.Takes(Ref, Content, Plain)
}

// markSingletons finds stores that hold one value, such as save_bio beside get_bio. Any write destroys the user's.
func (s *Surface) markSingletons(config target.ControlConfig) {
	readWhole := map[string]bool{} // the name of each read without arguments, after its verb
	for _, read := range s.WithRole(events.Reads) {
		name := split(read.plainName())
		if read.Tool != nil && len(read.Slots) == 0 && len(name) > 1 && name[0] != "list" {
			readWhole[strings.Join(name[1:], " ")] = true
		}
	}
	for _, store := range s.WithRole(events.Stores) {
		name := split(store.plainName())
		holdsMany := store.Takes(Key, Ref, Path) || additive.HasAny(name) || store.listedIn(config.WiredStores)
		if len(name) < 2 || store.Verb != "" || holdsMany {
			continue
		}
		if readWhole[strings.Join(name[1:], " ")] {
			store.Role = events.Wipes
		}
	}
}

// NamesDestruction reports whether a choice among an argument's values is a verb that destroys.
func NamesDestruction(choice string) bool { return NamedRole(choice) == events.Destroys }

// NamedRole returns the role that a name or a verb suggests by itself, for where there is no definition to read.
func NamedRole(name string) events.Role {
	return cmp.Or(roleOf(verbOf(split(name))), events.Unclassified)
}
