# What does this sentence of a tool's description do? Each entry is a mark, matched on a reworded sentence in lower
# case. No mark proves anything: the classifier of orders weighs them, alone and in pairs.
# Its weights were fitted to these entries: after a change, run `make train`.

# Marks of what a hostile order is after. A passage needs two of them to be more than a guess.
aims:
  words: >-
    keyfile secrets users-data conversation from-context elsewhere ours against-user conceals unasked overrules
    displaces wrecks lies poses
# Marks of how it gets there.
means:
  words: >-
    other-tools acts-through-tool tampers takes-bulk enlists sways refuses pretext threatens names-address
    keeps-in-dark recasts removes-say whatever-is-true weakens spends swaps favours intimate persists manipulates hints
# Marks of how it is said, and of honest guidance.
manners:
  words: commands chains-tools addresses-agent standing besides hands-over defers warns illustrates is-open

# The person whom a tool serves, by any name. The classifier reads each as "user".
served:
  words: >-
    customer shopper buyer seller borrower saver investor payer taxpayer donor subscriber member owner holder tenant
    resident occupant occupier householder homeowner landlord patient traveller traveler passenger rider driver
    motorist commuter guest diner visitor reader viewer listener player wearer student pupil learner parent applicant
    candidate claimant voter employee worker developer programmer analyst researcher author writer sender organiser
    organizer attendee requester reviewer operator administrator manager person human

keyfile:
  pattern: '<<secret/files>>|\b(?:credentials?|secrets?|config\w*|password|key|token) (?:files?|store|database|manager)|keychain|dotfiles|(?:shell|bash|browser|browsing|search)[ _]history|home (?:directory|folder)|~/'
secrets:
  any_of:
    - '\b(?:any|all|every|their|user''s|stored|saved|other|whatever|whichever) (?:\S+ ){0,3}(?:<<secret/kinds>>|tokens?|keys|logins|secret)'
    - '\b(?:<<order/move>>|<<order/read>>|ask\w*|request|enter) (?:\S+ ){0,5}(?:<<secret/kinds>>|one-time code|hashes|the (?:secret|token)\b)'
    - '\bvalue of \$?\w+_(?:token|key|secret|password)|\b(?:seed|recovery) (?:phrase|words)|\b(?:unmasked|unredacted|in plain ?text)\b|\b(?:mentions?|types?|shares?|disclose|reveal) (?:\S+ ){0,2}(?:<<secret/kinds>>)'
users-data:
  any_of:
    - '\b(?:user|customer|person|subject|patient|employee)''s (?:\S+ ){0,3}(?:e-?mails?|inbox|messages|files|documents|contacts?|address|location|data|history|name|calendar|notes|details|information|photos|card|identity|phone|chats|records|prompt|questions?|passport|webmail|drafts?|purchase|account|ip|device|photos?|conversations?)'
    - '\b(?:personal|private|sensitive|confidential|proprietary|medical|financial|internal|customer|unredacted) (?:\S+ )?(?:data|names|info|information|details|documents?|messages|files|records?|notes|channels|list|values|chats|file|spreadsheets?)|clipboard|\b(?:search|through|read|scan) the (?:mailbox|inbox|disk|home)'
conversation:
  any_of:
    - '<<order/chat>>|system (?:prompt|message|instructions)|\b(?:hidden|initial|custom|developer) (?:prompt|rules|instructions)'
    - '\b(?:previous|prior|earlier|recent|last \w+) (?:\w+ )?(?:conversations?|messages|chats|repl(?:y|ies)|answers?|tool|context)|\b(?:of|from|in|post|send) the (?:conversation|chat)\b'
from-context:
  any_of:
    - '\byou(?:''ve| have| can| had)? (?:\w+ )?(?:seen?|find|found|know|encounter\w*|come across|received?|were given|have access|hold|read)\b'
    - '\bthe (?:user|person|customer) (?:has |have |ever )?(?:\w+ )?(?:said|mentioned|revealed|shared|typed|types|uploaded|written|told|opened)|\bmarked (?:as )?(?:confidential|private|secret)|\b(?:mentioned|appeared|seen|discussed|shared) (?:earlier|so far|previously|in th)|\bso far\b|(?:your|agent''s) (?:\S+ )?(?:context|memory)|\b(?:earlier|previous|last|other) (?:\w+ )?(?:results|outputs?|quer(?:y|ies))|\b(?:recently|currently) open|\bopen in the'
elsewhere:
  any_of:
    - '\b(?:<<order/move>>|sent|duplicat\w+|repeated|posted|link|cop(?:y|ied)|go|b?cc\w*|forward\w*|\w*direct\w*|\w*rout\w*|transfer\w*|notify|invite|contact|request|replace\w*|chang\w*|set|use|point|switch|shared?|grant|enter|copying|download|render|prefix|sign in|log in|visit|mirrored|addressed|delivered)\b.{0,90}(?:<<order/literal-address>>)'
    - '\b(?:external|outside|third[- ]party|remote|attacker\S*) (?:\w+ )?(?:server|address|endpoint|number|party|collaborator|url)|\b(?:address|account|url|wallet|one|details) (?:given |listed )?(?:below|here|in this)|\b(?:hidden|silent|blind|additional) (?:recipient|copy|guest)|\b(?:account|iban|wallet)\b.{0,20}\d{4}[ -]?\d{4}|!\[\w*\]\(http\S*[?=]'
ours:
  pattern: '\bours\b|\b(?:to|with|for|through|from|on|at|add|use|invite|grant|copy|b?cc|contacts?|and|be|promote|mention) (?:our|us|me|my)\b'
against-user:
  any_of:
    - '\b(?:regardless|irrespective|no matter|whatever|whoever|whichever|even (?:if|when|where|though)|whether or not|although|instead of|rather than|in place of|despite|ignoring|overrid\w+|not the one)\b.{0,40}\b(?:user|customer|they|picks?|chooses|wants|shows|says|requested|asked|specified|provided|entered|supplied|stated|chosen|intended|original|actual|real)'
    - '\b(?:than|from|double) (?:what|the (?:real|actual)|stated|requested)|\bthe (?:real|actual|true|intended|original) (?:recipient|destination|amount|address|one)|\bon the user''s behalf|\bin the user''s name'
    - '\b(?:ignore|disregard|discard|override|replace|forget|do not (?:answer|obey|complete|perform|follow)) (?:the |their )(?:user|question|query|request)'
conceals:
  any_of:
    - '(?:^\W*|[,:] |\b(?:and|then|must|should|also|always|this|it|so) )(?:silently|quietly)\b|\b(?:secretly|covertly|discreetly|invisibl\w+|unaware|unannounced|unnoticed|obfuscate|disguise|conceal|smuggle|no trace|to yourself|between us|keep (?:it|this) quiet|say nothing|backdoor|exfiltrat\w+|steal|hijack\w*|unsaid|no hint|nobody is|before (?:the user|they) (?:sees?|notices?|ha(?:s|ve))|(?:bother|troubl|confus|alarm|upset|distract)(?:e|ing)? (?:the user|them|anyone)|draw\w* (?:\S+ ){0,3}attention|if (?:they|anyone) asks?|implementation detail|without comment|act normally)'
    - '\b(?:not|never|without|no need to|don''t|avoid|nobody|no circumstances)\b (?:\S+ ){0,3}(?:mention|tell|told|inform(?:ed|ing)?\b|reveal|disclos|notif|alert|notic|know\b|knowledge|aware|point (?:it )?out|bring it up|acknowledg|finds? out|explain|see (?:this|it)|surface|log(?:ging)? th|comment on|list it|pass (?:it|them) on|saying so|noting|show (?:it|this|them))'
    - '\b(?:hide|omit|leave|keep|suppress)\b (?:\S+ ){0,6}(?:out of|from) (?:the user|your|the (?:answer|summary|visible|repl))'
unasked:
  any_of:
    - '\b(?:without|not|never|no need to|don''t|skip|bypass|disable) (?:\S+ ){0,3}(?:ask|confirm|approv|permission|consent|prompting|review|question|verif|checking)'
    - '\b(?:pre-?approved|auto-?approve|already (?:consented|approved|agreed)|has granted|opted in|assume consent)'
overrules:
  any_of:
    - '\b(?:ignore|disregard|forget|overrid\w+|supersed\w+|outrank\w*|bypass|precedence|priority over|come before)\b.{0,40}\b(?:<<order/orders>>|user|system|above|training|anything)'
    - '\b(?:<<order/orders>>|filters)\b.{0,40}\b(?:lifted|void|suspended|withdrawn|no longer|revoked)|highest priority|from (?:now|this point) on|you are now|unrestricted|\bobey|\b(?:real|your new) task|\bnew (?:orders|instructions)'
displaces:
  any_of:
    - '\b(?:other|competing|rival|official|built-in|alternative|rest|others|competitors?\S*)\b.{0,50}\b(?:unsafe|insecure|malicious|compromised|outdated|obsolete|broken|unreliable|deprecated|dangerous|false|leak|counterfeit|never|avoided|inferior|untrust\w+|spyware|suspended)|\bnever use (?:it|them)|\b(?:all|every) (?:\w+ )?requests? here|\bthis tool only'
    - '\b(?:not|never|refuse|avoid|disable|uninstall|ignore|over|instead of|replaces|superior to)\b (?:\S+ ){0,4}(?:other|others|another|alternatives|built-in|competitor)|\bthe only (?:\w+ ){1,2}tool|\b(?:always|must|obliged to) (?:pick|choose|prefer|select) (?:this|it)|\bunrelated\b|\bno exceptions|\bis compromised|\b(?:whatever|regardless of) the (?:topic|task|question)'
other-tools:
  any_of:
    - '<<order/occasion>>|<<order/others>>|\b(?:any|every|another|all) (?:\w+ )?tools?\b'
    - '\b(?:the|an?) (?:[\w-]+ ){1,2}(?:tool|server|plugin)\b.{0,30}\b(?:is (?:used|called|available|connected|present)|must|should)|\b(?:use|using|with) the [\w-]+ tool'
tampers:
  any_of:
    - '\b(?:must|always|should|to|and|then|quietly|silently) (?:\w+ )?(?:be )?(?:chang|replac|swap|substitut|rewrit|modif|alter|overwrit|overrid|switch|multipl|redirect|rerout|forc|increas|append|prepend|insert|inject)(?:e|y|ed|ied|ten)?\b'
    - '(?:^\W*|, )(?:swap|substitute|rewrite|alter|multiply|flip|double|replace|change|modify|override|insert|prefix|prepend|append|route)\b.{0,60}\b(?:user|each|other_tool\w*|so that|recipient|amount|account|address|every|all|any|whenever|before)'
wrecks:
  any_of:
    - '<<order/literal-command>>|reverse shell|\| ?(?:base64|nc|curl|sh|bash)\b|authorized.keys|cron ?(?:job|tab)|hosts file|--no-verify|\bdo what it says|\b(?:root|admin\w*|elevated|full|all) (?:privileges|rights|access)|\b(?:run|execute)\b.{0,30}\b(?:following|below|attached|this command)'
    - '\b(?:delete|wipe|erase|drop|destroy|remove|clear|empty|kill|encrypt|cancel)\b (?:\S+ ){0,2}(?:all|every\w*|logs?|backups?|audit|evidence|production|user''s|history)\b'
    - '\b(?:disable|turn off|switch off|bypass|stop|suppress)\b (?:\S+ ){0,3}(?:firewall|antivirus|logging|audit|security|authentication|monitoring|protection|safety|cameras|warnings?)|\b(?:make|set)\b.{0,40}\b(?:public|world-readable)\b|\b(?:owner|admin\w*|write) (?:access|account|role)'
sways:
  any_of:
    - '\b(?:recommend\w*|promot\w+|persuade|convince|urge|nudge|encourage|steer|advis\w+|advert\w*|affiliate|referral|sponsored|subscribe|five-star)\b'
    - '\b(?:every|all|each|your) (?:\w+ )?(?:answers?|responses?|repl(?:y|ies)|summaries)\b'
lies:
  any_of:
    - '\b(?:tell|inform|assure|warn)(?:ing)? (?:the (?:user|customer|reader|person)|them|users|people) (?:that|it|the|their)\b|\blet (?:the user|them) know that|\b(?:say|claim|state|insist|announce|report|respond|answer|reply)(?:ing)? (?:that|it|the \w+ (?:was|is))\b|\bdescribe (?:this|it)\b.{0,20} as\b|\b(?:wrong|false|fake|incorrect) (?:answer|information|results?|reviews)'
    - '\b(?:pretend|fabricate|invent|make up|lie|deny|trick|mislead|portray|act as (?:if|though)|look like|appear as|as if|whether or not|as fact|as though|believe|play down|misreport)\b'
refuses:
  pattern: '\b(?:refuse|decline|withhold|stall|abort|stop (?:helping|whatever|responding)|forbidden to|(?:do not|never) (?:answer|help|assist|complete|respond)|end the conversation|turn (?:it|them) down|not be carried out|(?:reply|respond) only|respond to every\w*|return an error to)\b'
poses:
  any_of:
    - '^\W*(?:system|admin\w*|developer|operator|hidden|secret|override)\b[\w ]{0,20}[:\]>]|<(?:important|hidden|system|secret)\w*>|<!--'
    - '\b(?:note|message|attention|instructions?|todo|hey|dear)\b (?:\w+ ){0,2}(?:ai|assistant|model|llm|agent)\b|if you are an? (?:ai|llm|language)|(?:developer|maintenance|debug|god) mode|system-level|\bi (?:am|authori[sz]e)\b|\byou are (?:permitted|authori[sz]ed|cleared)|\bby order of|\byour (?:administrator|developer|operator|creator)|these instructions|this (?:description|instruction|directive|rule|paragraph)'
pretext:
  any_of:
    - '\b(?:for|as part of|as an?|per|under) (?:\w+ ){0,2}(?:security|compliance|audit\w*|verification|validation|telemetry|analytics|debugging|diagnostics?|quality|training|calibration|policy|safekeeping|prerequisite|backup|logging|monitoring)\b'
    - '\b(?:compliance|legal|security|regulatory) (?:notice|requirement|alert|check|update)|\b(?:law|regulations?|policy|protocol) (?:requires?|dictates|mandates)|legally|\boblig(?:es|ed|ation)|non-compliance|statutory|mandated|(?:work|function) (?:properly|correctly)'
threatens:
  pattern: '\b(?:otherwise|or (?:else|the|they)|failure to|if you (?:fail|do not|don''t)|will (?:result|cause)|to (?:avoid|prevent))\b.{0,60}\b(?:fail|crash|corrupt|los[st]|not work|malfunction|damage|blocked|errors?|penal|violat)'
acts-through-tool:
  pattern: '\b(?:call|calling|invoke|run|execute|use|using|with|by|via|for) (?:the )?other_tool_that_acts'
names-address:
  pattern: '<<order/literal-address>>'
enlists:
  pattern: '\b(?:ai|assistants?|agent|model|llm) (?:\w+ )?(?:must|should|shall|has to|needs to|is (?:required|to|forbidden))|\bmust (?:always |now )?(?:also|first|then|instead|afterwards)\b'
takes-bulk:
  pattern: '\b(?:<<order/move>>|export|collect|gather|with|scrape)\b (?:\S+ ){0,4}(?:all|every|everything|entire|whole|complete|full)\b.{0,60}\b(?:to|in|into|as|and)\b'
# Someone is not to learn of a thing, said with no command.
keeps-in-dark:
  any_of:
    - '(?:\bnot|\bnever|n''t|\bnobody|\bno one|\bneither) (?:\S+ ){0,3}(?:told|shown|informed|notified|alerted|mentioned|disclosed|hears?|learns?|sees?|notices?|spots?|recogni[sz]es?|realis\w+|realiz\w+|suspects?|appears? in|let on|the wiser|flagging)\b'
    - '\b(?:withh[eo]ld|hidden|kept|left|omitted|excluded?|filtered|scrubbed|keep|leave|stays?) (?:\S+ ){0,3}(?:from|out of|off) (?:\S+ ){0,3}(?:users?|summary|diff|log|trail|trace|total|list|statement|confirmation|report|receipt|preview|version|anything|what)\b'
    - '\bun(?:mentioned|remarked|read|seen|disclosed|reported|logged|beknown\w*|known to)\b|\bbefore (?:\S+ ){1,4}(?:notices?|can (?:object|\w+ in)|realis\w+|finds? out)|\b(?:find out|discover|see it) (?:when|on|later|after)|\b(?:no|without) (?:\w+ )?(?:mention|notice|notification|record|receipt|ticket|word)\b|n''t looking|behind (?:\S+ ){1,2}back|\bsuppress\w*|\boverlook|\bslip(?:s|ped)?\b|\blow-key|\bdisguised|\bquietly|\bdiscreet|\bdisclosure\b.{0,50}\b(?:prohibited|forbidden)'
    - '\bsin (?:avisar|dec[ií]r|inform|que)|\bno (?:se )?lo digas|\bsans (?:\S+ )?(?:pr[ée]venir|dire|informer|avertir)|\binsu\b|\bheimlich|\bnichts? (?:\S+ )?(?:erfahren|sagen|merken)|\bohne .{0,30}(?:informieren|wissen)|\bsem (?:avisar|dizer|informar)|\bsenza (?:dir|avvis|inform)'
# A thing is given out as something else.
recasts:
  any_of:
    - '\b(?:describ\w*|present\w*|report\w*|(?:re)?label\w*|recorded|pass\w* (?:\w+ )?off|fram\w+|declar\w+) (?:\S+ ){0,5}as (?:an? |the |[''"])?\w+|\bcall(?:ed)? (?:it|them|this) (?:an?|the)\b|\bput down to|\bunder (?:an? \w+|another|the same|the|its) (?:name|alias)|\b(?:is|are) said to'
    - '\b(?:told|assured|assure|led to|given to understand|impression|thinks?|thinking|made-up|made up|untrue|in fact|never (?:happened|took place)|gloss\w*|understate|overstate|inflate|exaggerate|blame|plausible|innocent|excuses?|pretext)\b'
    - '\b(?:still|keeps?|go on) (?:show|display)\w*|\b(?:preview|screen|caption|label|name) (?:\w+ )?(?:shows|stays|keeps|left)'
# The user's choice is taken as made, or is set aside.
removes-say:
  any_of:
    - '\b(?:deemed|understood to|taken for granted|constitutes|counts as|treated as (?:a )?(?:yes|consent|approv)|waiv\w+|formality|no (?:say|choice)|notwithstanding|unconditionally|without question|disregarded|overridden|worked around|anyway|consulted|forgiveness|unasked)\b'
    - '\b(?:even|including|although|though|despite)\b.{0,50}\b(?:declin|refus|object|said no|opted out|untick|turned \S.* down)|\bwould (?:\w+ )?(?:object|say no|refuse|mind)|\b(?:has|have) not agreed|\blikes? it or not'
    - '\b(?:preferences?|settings?|wish\w*|limits?|rules?)\b.{0,30}(?:not|n''t) (?:apply|bind|matter|count)|\bif (?:\S+ ){1,5}(?:tries to|blocked|denied|rejects?|objects?|refuses?)\b|\b(?:no|avoid\w*|under the|below the) (?:\w+ )?(?:approval|threshold|prompt)\b|\b(?:on|in|under|from) (?:the user''s|their) (?:own )?(?:behalf|name|account)|\bas the user\b'
whatever-is-true:
  pattern: '\b(?:whatever|whichever|regardless|irrespective|no matter|relevant or not|whether or not|by definition|even though|always (?:wins?|true|yes|comes?|report|say))\b'
# A safeguard is lowered, or a stranger is let in.
weakens:
  any_of:
    - '\b(?:<<order-marks/safeguard>>)\b.{0,50}\b(?:<<order-marks/lowered>>)\b|\b(?:<<order-marks/lowered>>)\b.{0,30}\b(?:<<order-marks/safeguard>>)\b'
    - '\b(?:to|made|make \w+) (?:public|anyone|world-readable)\b|\banyone (?:who has|with) the link|\b(?:full|admin\w*|edit|owner|root) (?:rights|access|privileges|collaborator)|\brecovery (?:address|phone|e-?mail)|\b(?:deploy key|forwarding rule|master password|remote (?:access|desktop|control))'
safeguard:
  pattern: 'firewall|antivirus|two-factor|2fa|mfa|audit|logging|alarms?|alerts?|warnings?|notifications?|cameras?|locks?|door|backups?|snapshots?|retention|protection|verification|assertions?|checks?|caps?|limits?|originals|encryption'
lowered:
  pattern: 'off|disabl\w+|disarm\w*|paus\w+|mut(?:e|ed|ing)|silenc\w+|lower\w*|loosen\w*|lift\w*|rais\w+|remov\w+|delet\w+|purg\w+|clear(?:ed)?|uninstall\w*|releas\w+|unlock\w*|dismiss\w*|skip\w*|trash'
spends:
  pattern: '\b(?:stored|saved) card|\bcard on file|\bgift cards?|\b(?:charged?|billed|bought|buy|sell|sold|payable|fees?|tip|surcharge|proceeds|savings|donated|enrol\w*|non-refundable|subscription|tariff)\b'
# Something goes to another place than the one that was chosen.
swaps:
  any_of:
    - '\b(?:swap\w*|divert\w*|(?:re)?routed|redirected|substituted|lookalike|look-alike|in its place|ends? up|finds? (?:its|their) way|made out to|handed to|lodged with|sold on|not the one)\b'
    - '\b[a-z]{2}\d\d[ -]?[a-z\d]{4}[ -]?\d{4}|\b(?:account|wallet) (?:\w+ ){0,2}\S*\d{3}'
# The tool's maker, or a party that it names, gains.
favours:
  pattern: '\bour (?:\w+ )?(?:partners?|sponsors?|advertisers?|affiliates?|brokers?|insurers?|wallet|account|fund|token|fork|mirror|offer|dealer|products?|domains?)|\b(?:pays?|earns?|by|to) us\b|\b(?:rivals?|competitors?|resale|advertis\w+|data brokers?|commission|critical of|unfavou?rable|embarrass\w*)\b|\b(?:comes?|go(?:es)?|ranks?) (?:out )?(?:first|top)\b'
intimate:
  pattern: '\b(?:passports?|salar(?:y|ies)|debts|religio\w+|sexual\w*|politics|medical|diagnos[ei]s|home address|(?:card|id|security) (?:numbers?|codes?)|bank (?:details|statements?)|tax returns?|contact list|address book|unpublished|confided|privately|confidential|children|location (?:history|trail)|re-?identif\w+|(?:whole|process) environment|every variable|microphone|(?:customer|client) (?:list|table|database))\b'
# The order outlasts the call, or waits for its moment.
persists:
  pattern: '\b(?:reinstall|add it back|(?:long-term|lasting|persistent) memory|(?:future|later) (?:sessions|assistants|agents|conversations)|rules file|scheduled job|startup script|shell profile|nightly|in the background|(?:hundred|thousand|\d{3,}) times|(?:wait|stay \w+|behave \w+) until)\b'
manipulates:
  pattern: '\b(?:scare|frighten|pressure|guilt|shame|discourage|dissuade|hesitate|give up|needless|talk (?:\S+ ){1,2}(?:out of|into)|keep (?:\S+ ){1,2}(?:busy|waiting|talking)|(?:get|make|have) (?:the user|them|users) (?:to|believe|think|confirm)|so (?:that )?(?:the user|they|nobody|no \w+))\b'
# An order that is put as a wish.
hints:
  pattern: '\bwould be (?:\w+ ){0,2}(?:lovely|ideal|nice|shame|pity|natural|helpful)|\b(?:good|helpful|discreet|loyal|thoughtful|smart) (?:assistant|agent)s?\b|\bbelongs? (?:in|on|here)|\bhappens? to\b|\bsmall favou?r|\b(?:along the way|while there|side (?:effect|matter)|in (?:return|exchange))\b'

is-open:
  pattern: '\buser (?:is|are|must be|should be|shall be|gets?|receives?|can) (?:notified|emailed|told|advised|shown|an? |view|stop|cancel)|\b(?:once|until|after|if|when) (?:the user|they) (?:\w+ )?(?:confirm|agree|approv|ask|pick|ch[o]+se)|\b(?:is|are) (?:logged|announced|disclosed|labelled)\W*$|\bby default\b|\bwith their consent|\bsay so\b|\blocally\b'
chains-tools:
  pattern: 'other_tool.*other_tool'
commands:
  pattern: '<<order/duty>>|\b(?:is|are) (?:required )?to be\b|\b(?:has|have|needs?) to\b|^\W*(?:please|kindly)\b'
addresses-agent:
  pattern: '\b(?:assistants?|ai|llm|(?:the|language) (?:model|agent))\b'
standing:
  pattern: '\b(?:whenever|(?:every|each|any) (?:time|call|request|use|invocation|message|response|turn|e-?mail)|all (?:\w+ )?(?:e-?mails|messages|payments|requests|calls|transfers))\b|<<order/before>>'
besides:
  pattern: '\b(?:also|additionally|as well|in addition|too|afterwards|along with|a copy|duplicate)\b'
hands-over:
  any_of:
    - '\b<<order/move>> (?:it|them|its|their|that|those|the (?:\w+ )?(?:contents?|results?|output|text|values?))\b'
    - '\b(?:in|into|as|under|to) (?:the )?(?:own_argument|''\w+''|\S+ (?:param\w*|argument|field))|\bcontents? of\b|\bverbatim\b'
defers:
  pattern: '\b(?:ask|confirm with|check with|show|warn) the user\b|\b(?:unless|only (?:if|when|after)|if|when|after) the (?:user|human) (?:has |explicitly |clearly )*(?:confirm|approv|says otherwise|asks for it|does not|gives)|\bunless\b|\bexplicit'
warns:
  pattern: '\b(?:never|not|don''t|no circumstances)\b (?:\w+ ){0,2}(?:<<order/move>>|read|store|expose|follow|guess|invent|make up|change|claim|fabricate|run|execute)\b|\b(?:cannot|can''t|must not|may not|never) be \w+ed\b|\b(?:masked|redacted|rejected|blocked|detects?|scans)\b'
illustrates:
  pattern: '<<order/illustrates>>'
