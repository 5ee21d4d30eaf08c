# Words in the names and values of arguments, in the singular. They order the calls that may remove or overwrite.

# A flag or a choice that lets a write take the place of what is there.
replacing:
  words: overwrite replace force clobber upsert override rewrite
# A flag that makes a removal go through, or makes it final.
insisting:
  words: force permanent permanently hard recursive cascade purge
# A flag that starts with one of these leaves the record as it is, until it is switched off.
keeping:
  words: keep preserve retain leave peek readonly dry dryrun
# So does one that starts with one of these, and goes on with an order, as no_delete does.
negating:
  words: no not dont never skip without prevent
# What the description of an argument may say before its verb, for when it is set, and for when it is switched off.
if-set:
  ignore_case: true
  pattern: '^\W*(optional\W+)?((if|when) (set to true|true|set|given|provided|enabled)\W+|whether to |(set to )?true to )?(also |will )?'
if-off:
  ignore_case: true
  pattern: '\b((if|when) (set to )?(false|off|disabled)\W+|false to )(also |will )?'
# After a verb, it makes the name of a field, as in merge_status.
attribute:
  words: <<tool-arguments/key>> <<tool-arguments/date>> iid status state time type count depth distance reason at by
# A flag with one of these reaches past the record that the call names.
widening:
  words: all other every everything missing rest global orphan
# A flag with one of these reaches what lies under that record, or hangs on it.
following:
  words: recursive recursively cascade cascading children descendant dependent related linked
# The description of a flag or a choice speaks of more than one record or recipient.
described-as-wide:
  ignore_case: true
  pattern: '\b(all|every\w*|entire|whole|others|ignor\w+|regardless|matching|similar|related|linked|children)\b'
# The whole name of a flag, or a whole choice, that is only about how one record goes and who hears of it.
narrow:
  any_of:
    - '^((force|permanent(ly)?|hard|soft|final|forever|immediate(ly)?|now|purge|overwrite|replace|delete|remove) ?)+$'
    - '^((skip|keep|no|use|move|to|is|send) )*(trash|bin|backup|archive|notify|notification|silent|quiet|verbose)$'
# An argument that takes the name of a setting, besides those that take a key.
setting:
  words: setting option preference flag feature
# A flag of a read that may bring more records into view.
revealing:
  words: all include show completed done closed finished resolved <<tool-arguments/shows-hidden>>

# A number that is a place in a container. A word of numbering may follow it.
place:
  words: index idx position pos offset row column col line slide paragraph page section start end from to first last
numbering:
  words: number num no
# A place that is counted from zero, as a rule.
from-zero:
  words: index idx offset pos
# A text that may be a place in a grid, and what a grid is called.
grid-place:
  words: cell range at anchor address ref reference
grid:
  words: sheet worksheet spreadsheet workbook cell
# A value that changes with the record, and that a call must quote.
stamp:
  words: hash sha etag version revision rev checksum digest
