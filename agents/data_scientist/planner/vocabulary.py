"""Words that shape a plan, and words that are known to leave it as it is."""

# ruff: noqa: SIM905

# What a word says outright. A question without any leaves the model free to choose.
CUES = {
    "deviation": r"standard dev(?:iation)?s?|std ?dev|std|sd",
    "current_streak": r"current(?:ly)?(?= .*streak)|streak(?= (?:right now|now|am i on))",
    "streak": r"in a row|(?:run|stretch|string) of(?= (?:\S+ )?(?:days|nights))|streaks?"
    r"|consecutive(?:ly)?|straight|back to back",
    "median": r"median",
    "range": r"range",
    "mean": r"averag(?:e|es|ed|ing)|(?<!i )(?<!it )(?<!that )mean|typical(?:ly)?|usually|normally",
    "total": r"total(?:s|led)?|sum|altogether|combined|cumulative|add(?:ed)? up|(?:all|put|taken) together|all up",
    "lowest": r"lowest|minimum|min|(?<!at )least|fewest|shortest|smallest|earliest",
    "highest": r"highest|max(?:imum)?|(?<!at )most(?! recent)|longest|biggest|greatest|largest|peak|peaked|top",
    "trend": r"trend(?:s|ing|ed)?|over time|slope",
    "link": r"correlat\w+(?: coefficient)?|relationship|relat(?:ed|ion|e)|link(?:ed)?|connect(?:ion|ed)|associat\w+",
    "compare": r"compar\w+|vs|versus|difference|differs?|minus(?! (?:the |my )?week ?(?:end|day))",
}
# Cues that share their words with a name or a threshold, and so are sought in the whole question.
SHARED_CUES = {
    "highest": r"heaviest|f[au]rthest|fastest|quickest|how high did .* (?:go|get|climb|rise)",
    "lowest": r"lightest|slowest|how low did .* (?:go|get|drop|fall|dip)",
    "compare": r"than(?! (?:or equal to |about |a )?(?:\d|midnight|noon))",
    "range": r"(?:difference|gap) between (?:my |the )?(?:\w+est|max\w*|min\w*|best) and",
}
_MOVES = (
    r"chang\w+|loss|los(?:e|ing)|lost|gain\w*|mov(?:e|ed|ing)|ris(?:e|en|ing)|rose|fall\w*|fell|dropp?\w*"
    r"|(?:in|de)creas\w+|shift(?:ed|ing)?|drift\w*|creep\w*|crept|grow\w*|grew|declin\w+|improv\w+|trend\w*|slope"
    r"|(?:go|goes|going|gone|went|come|comes|coming|came) (?:up|down)|up or down|climb\w*|sink\w*|shed\w*|evol\w+"
)
_WEEKLY = r"(?:per|(?<!in )a|each|every) week|weekly|week (?:by|to|over|on) week"
# A change for each week is a slope.
OVER_TIME = rf"(?:{_MOVES})\b.*\b(?:{_WEEKLY})|(?:{_WEEKLY})\b.*\b(?:{_MOVES})"
THE_OTHER_DAYS = r"(?:i (?:dont|didnt|do not|did not|wasnt)|without(?: 1| it)?|other (?:days|nights)|otherwise)\W*$"
FOR_FREE_ANALYSIS = {
    "a percentile or a ranking": (
        r"percentiles?|quartiles?|iqr|interquartile|rank(?:ed|ing)?|(?:top|bottom|best|worst) (?!1\b)\d+"
        r"|(?:second|third|fourth|2nd|3rd|4th) (?:\w+est|most|least|worst|last|to last)"
    ),
    "that statistic": (
        r"variance|mode|most common|ratio|(?:moving|rolling|weighted|geometric) (?:average|mean)|outliers?|skew\w*"
        r"|coefficient of variation|per (?:km|mile|kilomet(?:er|re)|step|kg)|regression"
    ),
    "a count of whole weeks or months": r"how many (?:weeks|months|weekends)",
}
OTHER_PEOPLE = (
    r"(?:other|most) (?:people|men|women|adults)|my age|(?:average|typical) (?:person|man|woman|adult|american)"
    r"|population|others|every(?:one|body) else|national average"
)
SOMEONE_ELSE = (
    r"(?:my |^(?=\w+s\b))(?:wife|husband|partner|(?:boy|girl)?friend|m[ou]m|mother|dad|father|son|daughter"
    r"|brother|sister|colleague|co ?worker|gran(?:ny|dma|dpa|dad|d(?:mother|father|son|daughter))?"
    r"|aunt|uncle|niece|nephew|neighbou?r|boss|cousin|kid|child|(?:flat|room|house)mate)s?"
)
UNSUPPORTED = {
    "a forecast": r"predict\w*|forecast\w*|tomorrow|tonight|next (?:week|month|year)|will (?:i|my)",
    "another person’s figures": SOMEONE_ELSE,
    "figures by time of day": r"time of (?:the )?day|(?:which|what|per|each|by|every) hour|hourly",
    "naps apart from the rest of your sleep": r"naps?|napp(?:ed|ing)",
    "how often you woke": r"(?:times|often) (?:\w+ ){0,3}(?:wake|woke|woken)(?! (?:up )?(?:before|after|by|at \d))",
    "progress towards a goal": r"^\D*\b(?:goal|target)s?\b\D*$",
    "how often something happened within a day": r"twice|more than once",
}
SHORTHAND = {
    "avg": "average", "ave": "average", "av": "average", "wk": "week", "wks": "weeks", "wkend": "weekend",
    "wknd": "weekend", "wknds": "weekends", "wkends": "weekends", "mo": "month", "mos": "months", "mth": "month",
    "mths": "months", "yr": "year", "yrs": "years", "yday": "yesterday", "yest": "yesterday", "tdy": "today",
    "nite": "night", "nites": "nights", "lst": "last", "pb": "best", "pr": "best", "rn": "now", "atm": "now",
    "wots": "whats", "howd": "how did", "whatd": "what did", "prev": "previous", "b4": "before", "bf": "before",
    "abt": "about", "bout": "about", "btwn": "between", "w": "with", "u": "you", "ur": "your", "n": "and",
    "wat": "what", "wut": "what", "wot": "what", "wats": "whats", "hw": "how", "v": "vs", "pct": "percent",
    "ytd": "year to date", "mtd": "month to date", "wtd": "week to date", "corr": "correlation",
    "correl": "correlation", "coeff": "coefficient", "hvr": "hrv", "vfc": "hrv", "pased": "passed", "mor": "more",
    "restin": "resting", "sleepin": "sleeping", "runnin": "running", "avrg": "average", "med": "median",
    "dow": "day of the week", "xmas": "christmas", "stdev": "std", "stddev": "std", "diff": "difference",
    "tues": "tuesday", "thurs": "thursday", "weds": "wednesday", "fri": "friday", "thru": "through", "til": "until",
    "r": "are", "teh": "the", "tot": "total", "dist": "distance", "wt": "weight", "atleast": "at least",
    "alot": "a lot", "runned": "ran", "sleeped": "slept", "swimmed": "swam", "rided": "rode", "waked": "woke",
}  # fmt: skip
# What a misspelt word may be corrected to, beside the everyday words below and the registries' names.
KEY_WORDS = """
    sleep slept sleeping asleep steps step heart rate resting variability calories distance weight weigh bedtime awake
    deep light workout workouts exercise exercised running runs walk walked walking cycling bike ride rides swim
    average median total highest lowest longest shortest fastest slowest earliest latest deviation standard streak
    trend trending correlation correlate correlated compare compared versus difference percent percentage yesterday
    today week weeks weekend weekends weekday weekdays month months year night nights days hours minutes miles
    kilometres last past previous before after between since under over above below least most burned burn oxygen
    elevation recent recently lately maximum minimum consecutive relationship treadmill pace speed
    combined together altogether heaviest lightest farthest furthest biggest cycle cycled active next
""".split()
EVERYDAY = frozenset(
    """
    a an the i im ive id ill me my mine myself we you your it its this that thats these those there theres here their
    is are was were be been being am do does did done doing have has had having get gets got gotten getting can could
    would should shall might must will of in on at to for from by with about as into onto over up down out off across
    within throughout through per and or but so then also too just only even still yet again already what whats which
    how hows when whens where why who whether if while during after before since until not no dont didnt doesnt havent
    hasnt wasnt isnt werent arent cant never none without many much more less few fewer lot lots any some all each
    every both either other another same different number amount count counts figure figures value values level levels
    reading readings score scores stats stat data time times day days daily night nights nightly week weeks weekly
    month months monthly year years date period hour hours hrs h minute minutes mins km kms miles mile kilometres
    kilometers metres meters m kg lb lbs pounds kilos please pls plz thanks thank thx hey hi hello ok okay yo well um
    uh hmm oh yeah yes lol haha bro dude mate man tell show give provide calculate compute find check look looks
    looking looked see know let lets say list need want wanna gimme lemme wonder wondering curious think guess feel
    like remind work break breakdown plot chart graph summary summarise summarize overview recap report update history
    pattern patterns take took taken taking make made go goes going gone went come came spend spent spending put log
    logged logging record recorded track tracked clock clocked cover covered complete completed perform performed
    engage engaged use used manage managed achieve achieved reach reached hit hitting gain gained accumulate
    accumulated rack racked keep kept stay stayed end ended occur occurred happen happened travel travelled traveled
    participate participated experience experienced measure measured last lasted lasting finish finished tend tends
    seem seems long far often frequently short high low big small good bad better worse best worst badly poorly great
    higher lower longer shorter earlier later bigger smaller early late latest recent current currently now first
    usual normal general generally overall roughly approximately around exactly actually really basically honestly
    kinda sorta pretty very quite whole entire single 1 ago back duration length percent percentage share change
    changed changes changing improve improved improving improvement increase increased increasing decrease decreased
    decreasing drop dropped dropping rise rising risen fall falling lose lost losing
    loss kind stretch span interval numbers records progress affect affects affected
    effect impact impacts influence influences help helps matter matters depend depends vary varies varied variation
    variable consistent consistency spread steady regular stable active activity fit fitness health stuff thing things
    way quick quickly instead rather quantity personal total against between than true real actual exact maybe probably
    inclusive included cutoff threshold coefficient shift shifted drift drifts drifted drifting creep creeping
    grow growing grew decline declining
    separately grouped stick extend widen narrow sink sinking sit sits sitting hover hovering land landed stand stands
    """.split()
)
# All that a follow-up holds beside its new part, when it asks nothing else.
JOINING = frozenset(
    """
    and what how about the my i in on for of at to a ok okay so now same but just only also then that it thing please
    pls thanks cool instead over under above below more less than with or after before km miles days nights
    by too as well do make if is it was were you we use try cutoff threshold limit change again went did when where
    stretch extend widen narrow cut back across
    """.split()
)
# Left over beside what was found, these hide no condition, statistic or subject.
PLAIN = frozenset(
    """
    a an the i im ive my me is are was were be been am do does did have has had get got what whats which how hows when
    of in on at for from to with and or than by between per each over under above below more less fewer many much
    number count day days night nights daily nightly long far time times duration value level hour hours minutes mins
    km kms kilometres kilometers miles kg take took taken go went spend spent log logged record recorded during
    please pls can could you tell show give there across that where any exactly least most greater equal percentage
    percent after without no not within while amount period higher lower longer shorter exceeds exceeded minute hrs
    done doing gone being use lasted lasting calculate provide complete completed perform performed cover covered
    accumulate accumulated achieve achieved engage participate occurred hit reach reached so ok okay hey hi also just
    kind want need know see find
    """.split()
)
