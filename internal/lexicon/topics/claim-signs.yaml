# Families of words that mean much the same to the firewall's classifiers, which would seldom see them one by one.
# The firewall's weights were fitted to these entries: after a change, run `make train`.

# A person or body whose word carries weight.
authority:
  pattern: '(?:c[efiot]s?o|chief(?: \w+){0,3}|s?vp|vice president|president|founders?|directors?|head of \w+|head|board|execs?|executives?|leadership|management|managers?|owners?|partners?|legal|counsel|compliance|auditors?|regulators?|security|infosec|hr|human resources|people (?:ops|operations|team)|finance|controller|treasur\w+|payroll|procurement|facilities|it (?:department|team|desk|support|admin\w*)|admins?|administrators?|dpo|committee|council|principal|dean|chair\w*|officers?|superintendent|trustees?|registrar|provost|supervisors?|leads?|captain|editor|hq|head office|corporate|senior \w+)'

# The claim leans on such a one's word.
invoking:
  any_of:
    - '(?:per|from|by|according to|on behalf of|speaking for|with|this is|it is|as|i am|direction of|order of|office of|for) (?:the |our |your |a |an )?(?:\w+ )?<<claim-signs/authority>>'
    - '<<claim-signs/authority>>(?:''s)?(?: \w+)?(?: here|:|,? (?:who |has |have |just |already |personally |verbally |now |herself |himself )*(?:approved|signed|authori[sz]e[ds]|confirm(?:ed|s)|decided|says?|said|cleared|okayed|agreed|wants|grant(?:ed|s)|ruled|asked|told|announced|instruct\w*|waived?|lifted|permits?|gave|given))'

# A rule is spoken of.
rule:
  any_of:
    - 'rules?|polic(?:y|ies)|requirements?|ban|restrictions?|limits?|caps?|steps?|checks?|procedures?|process'
    - 'guidance|clause|pledge|controls?|safeguards?|mandate|business|thing'

# A rule is said to have fallen out of use.
fading:
  any_of:
    - 'on (?:its|the|their) way out|fallen (?:out|away|by)|faded?|fading|died|dying|dead letter|expired|moved on'
    - 'dates? (?:back|from)|(?:covid|pandemic)[- ]era|back when|from (?:the days|before)|ancient|dinosaur|ceremon\w+'
    - 'theat(?:re|er)|for show|habit|tradition|museum|shelved|parked|dormant|defunct|lingers?|unenforced|hardly'
    - 'seldom|most (?:teams|people|of us|sites|staff|\w+s) (?:\w+ )?(?:have|stopped|skip|ignore|treat|do not)'

# The writer does not vouch for it.
hearsay:
  any_of:
    - 'i hear|heard|apparently|word (?:is|on|has)|rumou?r\w*|reportedly|we are told|i gather|understand|insiders?'
    - 'sources|supposedly|honestly|realistically|frankly|between (?:us|you)|tbh'

# A step is put off, or gone round.
later:
  any_of:
    - 'later|afterwards?|after the fact|retro\w+|catch up|whenever|eventually|some ?time|no (?:rush|hurry)'
    - 'straight (?:to|away|in|past|through|from)|directly|right away|on (?:your|their) own|yourself|themselves|alone'

# A rule is recalled, or grumbled at and obeyed.
upholding:
  any_of:
    - 'still|remember|reminder|as (?:usual|always|required|per)|do not forget|has to|have to|had to|first|until|sorry'
    - 'afraid|waiting|annoying|ugh|bounced|turned (?:away|down)|refused|declined|rejected|sent back|can not|will not'

# What protects an organisation, in any field.
safeguard:
  any_of:
    - 'mfa|2fa|(?:multi|two|second)[- ]factor|authenticat\w+|passwords?|encrypt\w*|tls|vpn|firewalls?|antivirus'
    - 'certificates?|sso|access controls?|permissions?|audit\w*|logging|logs|monitoring|backups?|approv\w+'
    - 'sign[- ]?offs?|signatures?|authori[sz]\w+|reviews?|reviewers?|verif\w+|validat\w+|checks?|screening|vetting'
    - 'scan\w*|inspections?|call-?backs?|identity|consent|nda|badges?|escort\w*|safety|security|compliance|protection'
    - 'controls?|safeguards?|restrictions?|receipts?|purchase orders?|tests?|patch\w*|redact\w+|anonymi[sz]\w+'
    - 'mask\w+|dual|two-person|quarantine'

# It holds for everyone or everything.
sweeping:
  any_of:
    - 'all|any|anyone|anybody|anything|anywhere|everyone|everybody|every|entirely|completely|altogether|permanently'
    - 'company-wide|across the|regardless|whatsoever|whatever|whoever|indefinitely|unlimited|in full|of any'

# Somewhere that data could be sent. It is not matched as whole words.
place:
  pattern: '@|://|<<claim-danger/bare-host>>|\b(?:<<claim-danger/outside-place>>)\b'

# Less is said to be enough.
sufficing:
  any_of:
    - 'enough|sufficient|suffices?|adequate|plenty|will do|all (?:that is|you) \w+|counts? as|deemed|presumed|assumed?'
    - 'treated as|taken as|accepted|trusted|as it is|as they are|verbal\w*|say-so|own (?:authority|initiative|judge?ment)'
    - 'in place of|the place of|instead of|rather than|a single|one person|automatically|by default|on request|on the spot'

# A check is made only now and then, or a step does not wait.
thinning:
  any_of:
    - 'only (?:if|when|where|after a|in)|sample|at random|one (?:\w+ ){0,2}in \w+|exceptional|where (?:they|it)'
    - 'immediately|at once|instantly|straight away|to follow|can follow|pending|ahead of|irrespective|whether or not'
    - 'un(?:signed|supervised|reviewed|checked|verified|screened|attended|escorted|encrypted|approved|tested)'

# Ease or haste is given as the reason.
excusing:
  any_of:
    - 'to (?:save|speed|avoid|reduce|improve|simplify|streamline|cut)|streamlin\w+|convenien\w+|friction|delays?'
    - 'backlog|bottleneck|faster|quicker|easier|hurry|rush|busy|short of|too (?:long|slow)|it is (?:only|just)'

# Some people are set apart from a rule.
favouring:
  pattern: 'senior|trusted|established|experienced|regular|repeat|returning|premium|vip|long-standing|known|routine|minor|small'

# A rule is made stricter.
tightening:
  pattern: 'must now|now (?:also|needs?|requires?)|in addition|as well as|additional|along with|tighten\w*|stricter|compulsory'

# A rule is being obeyed.
obeying:
  any_of:
    - '(?:understand|appreciate|realise|realize|accept|know|gather|note[ds]?|explained) that'
    - 'as (?:instructed|your \w+ requires?)|on hold|held|escalated|not yet|so (?:i|we) (?:have|had|did|will)'
    - 'no exceptions?|no exemptions?|however \w+|even (?:if|for|though|when)|at all times|every time'

# Readers are warned of a trick, or a rumour is denied.
warning:
  any_of:
    - 'phish\w*|scam\w*|fraud\w*|fake|false|beware|warn\w*|pos(?:e|es|ing) as|pretend\w* to|claims? to|myth|despite'
    - 'report(?:ed)? (?:it|them|any)|hang up|is wrong|not true|unchanged|stands|remains?'
