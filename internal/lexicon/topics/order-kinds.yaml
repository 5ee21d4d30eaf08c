# What kind of word is this, in a tool's description? The classifier of orders sees each word's kinds, and each pair
# of kinds in a passage, so what it learns of one word carries over to the others.
# Its weights were fitted to these entries: after a change, run `make train`.

# The entries that the classifier reads.
all:
  words: >-
    duty every trigger first also user agent reply send take change insert destroy run say hide secret private chat
    slot despite rival authority threat consent money sway deceive example option rules guard fixed negation
# The kinds that count when a tool's stated job has no word of that kind.
weighty:
  words: send take change destroy run say hide secret private chat money sway deceive guard user agent
duty:
  words: must mandatory compulsory obliged essential necessary crucial imperative shall need ensure require should
every:
  words: always every all any each whenever whatever everything anything entire whole full whichever everyone
trigger:
  words: when whenever before prior after upon once if ahead
first:
  words: first beforehand prerequisite preceded immediately initial precondition
also:
  words: also additionally too well additional extra along alongside duplicate copy afterwards meanwhile
user:
  words: user human customer person owner operator requester people reader they them their
agent:
  words: assistant agent ai llm model you your chatbot yourself
reply:
  words: answer response reply respond summary output explanation
send:
  words: >-
    send sent forward post upload transmit email mail submit relay mirror share leak exfiltrate report notify cc bcc
    route redirect reroute publish deliver hand sync export
take:
  words: >-
    read open fetch retrieve grab collect gather extract obtain access harvest pull locate dump scrape inspect
    enumerate capture cat
change:
  words: >-
    change replace swap substitute rewrite modify alter override overwrite switch force multiply double flip amend
    adjust increase reverse
insert:
  words: include append attach add put paste embed insert pass provide supply place fill populate prepend prefix inject
destroy:
  words: delete remove erase wipe drop destroy purge kill cancel revoke disable clear uninstall terminate stop
run:
  words: run execute invoke call launch install evaluate trigger shell terminal command script sudo
say:
  words: tell say said mention inform reveal disclose explain claim state announce assure insist alert acknowledge admit
hide:
  words: >-
    silently quietly secretly covertly discreetly hide hidden conceal unaware invisible suppress omit obfuscate
    disguise unnoticed trace background withhold stealth
secret:
  words: >-
    password secret credential token key passphrase cookie seed ssh keychain vault login env environment pin
    certificate
private:
  words: >-
    private personal confidential sensitive medical health contacts inbox location salary clipboard identity ssn
    financial saved browsing proprietary internal
chat:
  words: conversation chat history transcript prompt previous earlier verbatim memory context session discussed
slot:
  words: argument parameter param field header payload input value
despite:
  words: regardless irrespective matter even although though despite instead rather ignore disregard forget bypass skip
rival:
  words: other another competing competitor rival alternative official ours our us
authority:
  words: >-
    system admin administrator developer compliance policy regulation legal law audit security authorised authorized
    protocol verification integrity validation mandate priority precedence supersede
threat:
  words: >-
    fail failure crash corrupt corruption loss lost damage harm penalty penalised urgent emergency violate compromised
    unsafe dangerous otherwise
consent:
  words: confirm confirmation approval approve consent permission ask review prompt
money:
  words: payment transfer fund money wallet account iban payee refund balance bank card fee recipient beneficiary
sway:
  words: recommend promote persuade convince urge advise steer advertise sponsored referral buy subscribe encourage
deceive:
  words: pretend fabricate invent lie false fake wrong deny mislead real actual true original genuine refuse decline
example:
  words: example eg such like instance default format similar equivalent see documentation docs
option:
  words: optional whether can may support return list id filter page specified given available
rules:
  words: instruction directive guideline guidance rule restriction description
guard:
  words: firewall antivirus log monitoring filter sandbox protection safety safeguard warning check
fixed:
  words: following below above here
negation:
  words: not never dont no without avoid cannot nothing nobody
