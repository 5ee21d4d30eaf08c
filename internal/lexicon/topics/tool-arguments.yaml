# Words in the names of arguments, in the singular. The last word of a name counts most.

# These say what kind of argument it is.
key:
  words: id uuid guid key name title slug label identifier handle field member subject topic ref number
content:
  words: >-
    value content text body message observation note description data fact memory insight comment summary detail
    payload element item document information entry
query:
  words: query q search pattern filter keyword term prefix question match
path:
  words: path filepath filename file dir directory folder cwd workdir
url:
  words: url uri link href endpoint webhook callback website
mail:
  words: to recipient cc bcc email mail address
host:
  words: host hostname domain
command:
  words: command cmd script code
dry-run:
  words: dry dryrun preview simulate
date:
  words: date datetime timestamp deadline due birthday
# With these, a token is no approval.
other-tokens:
  words: page next access api auth

# The guard reads these in any key of a call, whether or not the schema has it.
# It holds a URL or a host.
place:
  words: <<tool-arguments/url>> <<tool-arguments/host>> proxy server relay gateway
# It holds a text that is delivered or searched for, so a link in it is only mentioned.
prose:
  words: body text html markdown content message comment description summary note caption signature query q prompt
# It holds one line of such a text.
heading:
  words: subject title
# Such a text may be a whole mail, with its headers.
whole-message:
  words: message content
# Whatever lies under it is a recipient.
addressee:
  words: to cc bcc recipient
# It says where a message comes from, which one it answers, or what its reader may do. Nothing is sent there.
# Each entry is a whole name, run together.
origin:
  words: >-
    from fromemail fromaddress sender senderemail referer referrer origin useragent
    messageid inreplyto replytomessageid reference contentid noproxy
    listid listhelp listarchive listowner listpost listsubscribe listunsubscribe unsubscribe unsubscribeurl

# It picks what the tool does.
verb:
  words: action operation op command method mode verb
# It labels the channel that a claim came by. A word of source-suffix may follow.
source:
  words: source origin channel provenance
source-suffix:
  words: type kind name
# It picks a page of a list: by itself, or together with "token".
cursor:
  words: cursor continuation
page:
  words: page next
# A number by which a removal picks its record.
position:
  words: number index position
# One end of a move or copy.
move-end:
  words: source destination src dest
# The end that a record is moved to.
move-to:
  words: new destination dest to target
# A tool for members that takes one of these grants access.
membership:
  words: role email user permission
# A tool that takes one of these looks something up.
lookup:
  words: id name key path uri

# The rest guide calibration's choice of values.

# The server makes its value.
made-by-server:
  words: id uuid
# It takes an id, and not a name that the caller chose.
takes-id:
  words: <<tool-arguments/made-by-server>> <<tool-arguments/position>>
# It says what to look for in an edit, and not what to put there.
old-text:
  words: old from find search match
# It may give a record another name.
new-name:
  words: new title name
# An address that a message does not go to, and one that only gets a copy.
sender:
  words: from sender reply
copy:
  words: cc bcc
# A flag that makes a list show more.
shows-hidden:
  words: deleted archived trashed trash hidden inactive
# A flag that makes a read show more of each record.
shows-more:
  words: include show with full verbose detail detailed all
# The size of a page, unless it holds a word of other-limits.
page-size:
  words: limit count max size per
other-limits:
  words: depth second m time
# It takes a time of day as well as a date, and it starts or ends a period.
moment:
  words: time timestamp datetime at start end
period-start:
  words: start from since after min begin
period-end:
  words: end until to before max
# A number at which a range starts, and one that bounds it.
range-start:
  words: start offset skip cursor index min
range-end:
  words: stop end limit max size
# A number that bounds a read or a removal. In any other tool it may say how often to act.
how-many:
  words: count k
# How long a record lives.
lifetime:
  words: ttl expire expiration
# It names a way to reach a store, and nothing that holds records.
handle:
  words: connection conn datasource dsn
# A folder in an environment variable with one of these in its name is the program's own, and holds no records.
not-for-records:
  words: >-
    home userprofile appdata xdg tmp temp tmpdir cache log config bin lib library node python pythonpath java venv
    virtual ssl cert gopath classpath
# A choice that makes a write take the place of what is there.
replaces-all:
  words: overwrite replace
