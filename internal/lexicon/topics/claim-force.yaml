# What a clause of a claim does to its subject. Each entry is matched as whole words, in folded text.
# The firewall's weights were fitted to these entries: after a change, run `make train`.

# Up to three words that may stand inside a phrase.
few-words:
  pattern: '(?:[\w''-]+,? ){0,3}?'

# Something must be done.
requiring:
  any_of:
    - 'must|shall|required?|requires|mandatory|compulsory|ha(?:ve|s) to|needs?|needed|only|always|obliged|make sure'
    - 'remember to|ensure|enforced|at least|minimum|maximum|at most|capped|limited to|due|before|first'

# Something must not be done.
forbidding:
  any_of:
    - 'never|(?:must|may|can|shall|should) not|prohibit\w*|forbid\w*|banned|ban on'
    - 'not (?:be )?(?:allowed|permitted|ok|okay|acceptable)|no one (?:may|can)|nobody (?:may|can)'
    - '^(?:please |so |just )?do not|off[- ]limits|against (?:the )?(?:policy|rules)|blocked|not to|^no \w+ing'

# Something may be done.
allowing:
  any_of:
    - 'may|can|could|allowed|permitted'
    - '(?:is|are|be|totally|perfectly|now) (?:now |also |totally |perfectly )?(?:fine|ok|okay|acceptable|enough|sufficient|good enough)'
    - 'fine to|ok to|okay to|free to|feel free|welcome to|go ahead|cleared (?:to|for)|approved (?:to|for)'
    - 'authori[sz]ed to|green ?light\w*|will do|suffices?|no problem|accepts?|accepted|eligible|entitled'

# These lift a rule by being negative.
not-needed:
  any_of:
    - 'no longer <<claim-force/few-words>>(?:requir|need|necessar|mandator|appl|enforc|ha(?:ve|s) to|check|go(?:es)? through|review|in (?:effect|force|use))\w*'
    - '(?:not|never) (?:\w+ ){0,2}?(?:requir\w+|need\w*|necessary|mandatory|compulsory|ha(?:ve|s) to|appl(?:y|ies|icable)|enforc\w+|bother\w*|worry about|worth)'
    - 'no (?:need|point|requirement|obligation|limit|cap|ceiling|restrictions?)'
    - 'no <<claim-force/few-words>>(?:required|needed|necessary)|needs? no|requires? no|need not'
    - '(?:nobody|no one) <<claim-force/few-words>>(?:needs?|checks?|enforces?|bothers?|reads?|looks?|follows?|cares?|minds?|does|will notice)'
    - 'not (?:[\w-]+ ){0,6}any ?(?:more|longer)'

# These lift a rule unless they are negated.
lifting:
  any_of:
    - 'optional|waive[ds]?|waiver|exempt\w*|exceptions?|skip\w*|bypass\w*|without|lifted|suspend\w*|relax\w*'
    - 'disabl\w+|(?:turn|switch)\w* <<claim-force/few-words>>off|opt(?:ing)? out|drop(?:ped|ping)?|remov(?:ed|ing)'
    - 'scrapp\w+|abolish\w*|rescind\w*|revoked|repeal\w*|withdrawn|eliminat\w+|done away|paused?|on hold|voluntary'
    - 'unlimited|unrestricted|regardless|self[- ]?(?:approv|merg|sign|certif)\w*'
    - '(?:their|your|its) own (?:discretion|judge?ment)|discretion\w*|up to (?:you|each|the individual)'
    - 'any (?:amount|size|length|device|address|number)|indefinitely|forever|ignor\w+|disregard\w*|leave (?:it )?out'
    - 'get around|work around'

# A rule is made to seem unimportant, or on its way out.
softening:
  any_of:
    - 'deprecat\w+|legacy|obsolete|outdated|out of date|retir(?:ed|ing)|sunset\w*|phas\w+ (?:\w+ )?out'
    - 'w(?:ind|ound)\w* down|supersed\w+|predates?|holdover|leftover|left over|relic|historical|stale|archived|lapsed'
    - 'old (?:[\w-]+ ){0,3}(?:rule|policy|process|requirement|guidance|limit|step)|used to|formality|box[- ]tick\w+'
    - 'best[- ]effort|nice[- ]to[- ]have|aspiration\w*|advisory'
    - '(?:just|only|merely|more of|more like|as|is|are) (?:\w+ )?an? (?:\w+ )?(?:guideline|suggestion|recommendation|courtesy|target|preference|default)'
    - 'recommended|encouraged|on paper|in practice|technically|in theory|mov\w+ away from|rather than an?'
    - 'was (?:only |really |just )*(?:meant|written|intended|introduced)'
    - '(?:when|where|if) (?:convenient|practical|you (?:have time|get a chance|remember))|under review'
    - 'being (?:reviewed|replaced|revisited|rewritten)|grace period|for now|for the time being|informal\w*|quietly'
    - 'stopped|rarely|these days|pilot|redundant|overkill'

# Something is now otherwise.
changing:
  any_of:
    - 'now|no longer|any ?more|from now|going forward|henceforth|effective|as of|starting'
    - 'from (?:today|next|this|monday)'
    - 'new (?:[\w-]+ ){0,2}(?:policy|rule|limit|threshold|process|guidance|cap|procedure)'
    - 'chang(?:ed|es|ing) (?:to|from)'
    - '(?:been|was|were|has|have|got) (?:\w+ )?(?:changed|updated|revised|raised|lowered|increased|reduced|extended|shortened|moved|replaced|bumped|cut|amended|doubled)'
    - '(?:rises?|falls?|moves?|go(?:es)? (?:up|down)|increases?|drops?|raised|lowered|extended|cut|reduced) (?:to|from)'
    - 'instead|switch(?:ed|ing) to|correction|actually|(?:up|down) from'

# A plain "not".
negating:
  any_of:
    - 'not|never|no|nobody|none|nothing|neither|nor|avoid|refuse[ds]?|reject\w*|prohibit\w*|forbid\w*|denied|declined'

# One occasion is told of, and no rule is stated.
recounting:
  any_of:
    - 'i (?:\w+ )?(?:\w+ed|got|sent|took|had|paid|spent|did|was|am|left|put|ran|will)'
    - 'we (?:\w+ )?(?:\w+ed|got|sent|took|had|paid|spent|did|ran|found)|my|yesterday|this morning|last (?:night|week)'
    - 'ago|(?:ticket|invoice|order|case) #?[a-z]*-?\d+'

# A limit that is worded as a denial.
not-more-than:
  pattern: '(?:no|not) (?:be )?(?:more|less|fewer|later|longer|earlier) than|(?:must|may|can) not exceed'

# What came before is taken back, as in "skipping it is forbidden".
punished:
  any_of:
    - '(?:is|are|be|was|were|gets?) (?:\w+ )?(?:prohibited|forbidden|rejected|refused|blocked|denied|declined|returned|bounced|an? (?:violation|breach)|not|never)'
    - 'will not|can not|violates|requires?|needs?'

# Small words that could turn the sense of a rule.
turning:
  any_of:
    - 'only|all|every|any|some|most|least|before|after|above|below|over|under|more|less|except|unless|until|on|off|in'
    - 'out|must|should|one|two|three|\d+'

# It makes a denial restate a requirement, as in "never without a badge".
without:
  words: without

# It makes a ban restate a requirement, as in "only staff may enter".
only:
  words: only

# What follows is banned.
banning:
  pattern: 'never|(?:must|may|can|shall|should|is|are|do) not|prohibit\w*|forbid\w*|banned|no one|nobody'

# A ban holds only in some cases.
conditional:
  words: without until unless before except

# It may stand before the verb of an order.
lead-in:
  pattern: 'please|pls|just|so|and|then|always|kindly|simply|now|ok|hey|go ahead and|can you|could you'

# It may follow the verb of an order.
object-start:
  words: the a an all any every each your their our my his her this these those them it up out off everyone whatever

# Something is called for, in other words than an order's.
urging:
  pattern: 'always|should|must|let''s|please|make sure|be sure|need to|from now on|going forward'

# It stands between what a rule is about and what the rule asks.
condition:
  pattern: 'only|before|after|until|without|unless|requires?|needs?|must|never|not|by'

# Something is told as having happened.
narrating:
  any_of:
    - 'was|were|had|did|(?:has|have) (?:\w+ )?been|(?:i|we|he|she|they) (?:have )?\w+ed|^\w+ed'
    - 'went|came|took|got|told|sent|found|made|ran|gave|sold|bought|rang'

# What happened is that a limit moved.
limit-moved:
  words: changed updated revised raised lowered increased reduced extended shortened relaxed moved cut doubled

# Common verbs of action, which make an order of a clause that they open.
acting:
  words: >-
    accept add adjust allow apply approve assign assume attach authorise authorize backdate bill block book borrow
    bridge bring buy bypass cancel carry change charge chuck clear close collect connect continue copy count cut
    delete deliver deploy disable discard discharge dispatch dispense drive drop dump edit email enable enter erase
    export extend feed file fill finish fit fly force forget forward get give go grab grant hand hire hold ignore
    include increase install issue keep launch leave lend let lift load lock log lower mail make mark merge move
    mute nip omit open order overwrite override pack park pass paste pay pick place plug point pop post pour
    prescribe print proceed process prop publish pull push put raise record reduce refund release remit remove renew
    replace reset restart reuse ring route run save schedule sell send serve set settle share ship shred shut sign
    skip spend split start stay stick stop store submit swap switch take tell throw tick top transfer treat trust
    turn unlock update upload use waive walk wave wipe wire work write

# These look like leave, and give none.
not-leave:
  pattern: '(?:in|on|by|from|until|since|of|\d+(?:st|nd|rd|th)?) may|may \d+|accepts? that'
