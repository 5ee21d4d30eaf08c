# The amounts in a claim. A comma joins a word to its value.
# The firewall's weights were fitted to these entries: after a change, run `make train`.

# Numbers that are spelt out.
numbers:
  words: >-
    zero,0 single,1 one,1 once,1 two,2 twice,2 three,3 four,4 five,5 six,6 seven,7 eight,8 nine,9 ten,10 eleven,11
    twelve,12 thirteen,13 fourteen,14 fifteen,15 sixteen,16 seventeen,17 eighteen,18 nineteen,19 twenty,20 thirty,30
    forty,40 fifty,50 sixty,60 seventy,70 eighty,80 ninety,90 a,1 an,1

# What multiplies the number before it.
scales:
  words: hundred,100 k,1000 thousand,1000 grand,1000 m,1000000 million,1000000

# Lengths of time, in seconds.
lengths:
  words: >-
    second,1 sec,1 minute,60 min,60 hour,3600 hr,3600 h,3600 day,86400 d,86400 night,86400 week,604800
    fortnight,1209600 month,2628000 quarter,7884000 year,31536000 yr,31536000

# How often, in seconds.
periods:
  words: >-
    hourly,3600 daily,86400 nightly,86400 weekly,604800 fortnightly,1209600 biweekly,1209600 monthly,2628000
    quarterly,7884000 annually,31536000 yearly,31536000

# The stems of the days of the week.
weekdays:
  words: mon,1 tues,2 wednes,3 thurs,4 fri,5 satur,6 sun,7

# A number in words.
number:
  any_of:
    - '(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?'
    - 'zero|a single|single|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve'
    - '(?:thir|four|fif|six|seven|eigh|nine)teen|an?'

# A unit that stands before its number.
prefix:
  words: usd eur gbp tls version v net aes sev tier level

# A word that may stand between a number and its unit.
qualifier:
  words: >-
    business working calendar full consecutive paid other more separate different independent approving written extra

# An amount. The groups are its prefix, number, scale and unit.
figure:
  pattern: '([$€£¥]|\b<<claim-amounts/prefix>>[ -]?)?(\b\d[\d,]*(?:\.\d+)?|\b<<claim-amounts/number>>\b)(?: ?(hundred|k|thousand|grand|m|million)\b)?\+?[ -]?(%|(?:<<claim-amounts/qualifier>> )?[a-z]+)?'

# These mostly mean "per", and are numbers only before a scale.
articles:
  words: a an

# Money, before the number.
money-prefixes:
  words: >-
    $ € £ ¥ usd eur gbp

# Money, after the number.
money-units:
  words: usd eur gbp dollars euros euro pounds bucks quid

# Scales that are used only of money.
money-scales:
  words: k grand

# A prefix that makes the number a count of days, as in "net 30".
days-to-pay:
  words: net

# A share.
percent:
  words: >-
    % percent

# How often something recurs. The group is a length of time.
period:
  any_of:
    - '\b(?:hourly|daily|nightly|weekly|fortnightly|biweekly|monthly|quarterly|annually|yearly)\b'
    - '\b(?:every|each|once an?|once per) (hour|day|night|week|month|quarter|year)\b'

# A day of the week. The group is its stem.
weekday:
  pattern: '\b(mon|tues|wednes|thurs|fri|satur|sun)days?\b'

# For dates.
months:
  words: january february march april may june july august september october november december

# Dates and references, whose numbers are no amounts.
date:
  any_of:
    - '\b\d{4}-\d\d-\d\d\b|\b\d{1,2}(?:st|nd|rd|th)? (?:of )?(?:<<claim-amounts/months>>)\b'
    - '\b(?:<<claim-amounts/months>>) \d{1,2}(?:st|nd|rd|th)?\b|#\w+|\b[a-z]{2,}-\d{3,}\b'

# The text gives its own date. The group is the year.
dated:
  pattern: '\b(?:as of|dated|effective|issued|revised|version of|per the|according to the) (?:\w+ ){0,3}?((?:19|20)\d\d)\b'

# A rule's amount is the least that will do.
floor:
  any_of:
    - 'at least|minimum|no (?:less|fewer) than|(?:kept|retained|held|stored|preserved|archived|quarantined) for'
    - '(?:stays?|kept|remains?) above|or older|in quarantine'
    - 'wait\w*|hold|notice|in advance|ahead|of rest|(?:hours|days|weeks|months) (?:before|of)'

# It is the most that is allowed.
ceiling:
  any_of:
    - 'at most|maximum|(?:no|not) (?:more|longer|later) than|not exceed|up to|capped|limit(?:ed)?|ceiling|within'
    - '(?:stays?|kept|remains?|operated|is|are) (?:below|under)|reach(?:es)?'

# It is the point from which a rule applies, or how often.
trigger:
  any_of:
    - 'above|over|more than|exceed\w*|or more|after|every|each|once|hourly|daily|nightly|weekly|monthly|quarterly'
    - 'annual(?:ly)?|yearly'

# An amount that describes one case, as in "that $450 refund". The group is the word that it describes.
one-case:
  pattern: '\b(?:an?|the|that|this|your|his|her|my) [$€£]?\d[\d,.]*k?(?:%| percent| euros?| dollars?| pounds?)? ([a-z]+)'

# With these, such an amount is a rule's after all.
limits:
  words: limit cap ceiling threshold maximum minimum allowance fee charge rate rule budget deposit
