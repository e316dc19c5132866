"""The calculations that a question can name, and what code that does each of them must look like.

A small model is told the idiom for each one that is named, and its code is refused if it leaves one out.
"""

from dataclasses import dataclass

from agents.data_scientist.planner.vocabulary import CUES

_CHART = r"(?:(?:line|bar|scatter) ?)?(?:plot|chart|graph)(?:s|ted|ed|ting|ing)?|visuali[sz]\w+|draw|scatter"
_NTH = r"\d+(?:st|nd|rd|th)"
ORDINALS = {"second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "tenth": 10}
_PLACE = rf"(?:{_NTH}|{'|'.join(ORDINALS)})"
_HIGH = r"highest|longest|largest|biggest|greatest|latest(?= bed| wak)|(?<!at )most(?! recent| common| frequent)"
_LOW = r"lowest|shortest|smallest|earliest(?= bed| wak)|fewest|(?<!at )least"
# A number of rows, as in "best 5 runs", and not an amount, as in "best 5 km".
_ROWS = r"(?!1\b)\d{1,2}(?! ?(?:%|k\b|km|kilo|mi\b|mile|min|hour|h\b|percent|[.:]\d))"
_BETTER, _WORSE = r"best|fastest|quickest", r"worst|slowest"
_MOVING = r"(?:moving|rolling|trailing|sliding|smoothed|running(?= (?:average|mean)(?! (?:pace|speed|dist|heart))))"
_STEP = r"day (?:to|over|on) day|night to night|from 1 (?:day|night) to the next|(?:single|1) day(?= \w+(?:se|mp|op))"


@dataclass(frozen=True)
class Operation:
    name: str
    words: str
    # A pattern that the code must match. In this and the hint, {n} is the number in the words.
    uses: str = ""
    hint: str = ""
    # The summaries that its code may take without the question naming them.
    implies: tuple[str, ...] = ()
    constants: tuple[float, ...] = ()
    # Whether the answer may be several values.
    gives_many: bool = False


_SUMS = ("mean", "sum")
_LAST_OF = r"\({n}\)\.(?:tail\(1\)|(?:iloc|index)\[-1\])"
_EXTREMES = ("max", "min")
# The first to match takes the words. These are read before periods, names and numbers.
CALCULATIONS = (
    Operation(
        "moving",
        rf"\d+ (?:days?|nights?|weeks?) {_MOVING}|{_MOVING} \d+ (?:day|night|week)s?|{_MOVING}(?: weekly)?"
        r"|\d+ (?:day|night)(?= average| mean| total)"
        r"|(?:any )?\d+ (?:day|night) (?:window|stretch|span)s?|any \d+ (?:consecutive )?days(?: in a row)?",
        r"moving\(.*\b{n}\b",
        'moving(x, {n}, "{how}")',
        ("iloc", "tail"),
        gives_many=True,
    ),
    Operation(
        "percentile",
        rf"(?:{_NTH}|\d+)(?= (?:and|to) (?:the )?{_NTH} percentile)|(?:{_PLACE}|\d+) (?:percentile|centile)s?|p ?\d\d",
        r"quantile\(.*{share}|percentile\(.*{n}",
        "x.quantile({share})",
        gives_many=True,
    ),
    Operation(
        "iqr", r"iqr|inter ?quartile(?: range)?", r"0\.75.* - .*0\.25", "x.quantile(0.75) - x.quantile(0.25)",
        constants=(0.25, 0.75),
    ),
    Operation("q1", r"(?:lower|first|1st|bottom) quartile", r"0\.25", "x.quantile(0.25)", constants=(0.25,)),
    Operation("q3", r"(?:upper|third|3rd|top) quartile", r"0\.75", "x.quantile(0.75)", constants=(0.75,)),
    Operation(
        "quartiles", r"quartiles", r"quantile\(", "x.quantile([0.25, 0.5, 0.75])", (), (0.25, 0.5, 0.75), True
    ),
    Operation("standing", r"percentile(?: rank)?", r"percentile_rank\(", "percentile_rank(x, {own})", _SUMS),
    *(
        Operation(name, rf"{_PLACE} (?:{words})", pick + _LAST_OF, f"x.{pick}({{n}}).tail(1)", _EXTREMES)
        for name, words, pick in (
            ("nth highest", _HIGH, "nlargest"),
            ("nth lowest", _LOW, "nsmallest"),
            ("nth best", _BETTER, "{best}"),
            ("nth worst", _WORSE, "{worst}"),
        )
    ),
    *(
        Operation(
            name, rf"(?:top )?{_ROWS} (?:{words})|(?:{words}{also}) {_ROWS}", pick + r"\({n}\)", f"x.{pick}({{n}})",
            gives_many=True,
        )
        for name, words, also, pick in (
            ("bottom", _LOW, "|bottom", "nsmallest"),
            ("worst", _WORSE, "", "{worst}"),
            ("best", _BETTER, "", "{best}"),
            ("top", _HIGH, "|top", "nlargest"),
        )
    ),
    Operation(
        "order", r"(?:rank|sort|order)(?= my| the| all)", r"sort_values\(",
        "x.sort_values(ascending=False)", gives_many=True,
    ),
    Operation("rank", r"rank(?:s|ed|ing)?", r"\.rank\(.*\)\[", "x.rank(ascending=False)[flag]", ("iloc",)),
    Operation(
        "variation", r"coefficient of variation|cv", r"std\(.* / .*mean\(", "x.std() / x.mean()", ("std", "mean")
    ),
    Operation("variance", r"variance", r"\.var\(", "x.var()", ("var",)),
    Operation("skew", r"skew\w*", r"\.skew\(", "x.skew()"),
    Operation("kurtosis", r"kurtosis", r"\.kurt", "x.kurt()"),
    Operation("geometric", r"geometric (?:mean|average)", r"exp\(|gmean", "np.exp(np.log(x).mean())", ("mean",)),
    Operation("weighted", r"weighted", r" \* .* / ", "(x * w).sum() / w.sum()", _SUMS),
    Operation("mode", r"mode|most (?:common|frequent)", r"\.mode\(\)$", "x.mode()", gives_many=True),
    Operation(
        "outliers", r"outliers?", r"std\(|quantile\(", "x[(x - x.mean()).abs() > 2 * x.std()]",
        (*_SUMS, "std"), (2, 0.25, 0.75, 1.5), True,
    ),
    Operation(
        "gap",
        r"(?:gap|break|pause|interval)s?(?! (?:down|between (?:my |the )?(?:\w+est|max|min|best|average)))"
        r"|(?:time|days|wait) between|(?:stretch|time|period|spell|gone|went) without",
        r"gaps\(", "gaps(rows)", gives_many=True,
    ),
    Operation("streak", CUES["streak"], r"streak\(", "streak(comparison)", _EXTREMES),
    Operation(
        "cumulative", r"cumulative(?: (?:total|sum))?|running total", r"cumsum\(", "x.cumsum()", ("sum",), (), True
    ),
    Operation("change", _STEP, r"\.diff\(|pct_change\(", "x.diff()", gives_many=True),
    Operation(
        "weekly change", r"week (?:to|over|on) week|from 1 week to the next",
        r"weekly\(.*\.(?:diff|pct_change)\(", 'weekly(x, "{how}").diff()', _SUMS, gives_many=True,
    ),
    Operation(
        "by weekday", r"(?:by|each|per|which|what) (?:days? of (?:the )?week|week ?day)|days? of (?:the )?week",
        r"groupby\(.*weekday", "x.groupby(daily.weekday).mean()", _SUMS, gives_many=True,
    ),
    Operation(
        "by activity", r"(?:by|each|per|which|what) (?:\w+ )?(?:types?|kinds?|activity|sport)(?: of)?",
        r"groupby\(.*activity|value_counts", "x.groupby(workouts.activity)", _SUMS, gives_many=True,
    ),
    Operation(
        "weekly", r"weekly|week by week|(?:by|each|every|per|which|what) weeks?|(?:(?<=many )|(?<=of )|(?<=my ))weeks",
        r"weekly\(", 'weekly(x, "{how}")', _SUMS, gives_many=True,
    ),
    Operation(
        "monthly",
        r"monthly|month by month|(?:by|each|every|per|which|what) months?|(?:(?<=many )|(?<=of )|(?<=my ))months",
        r"monthly\(", 'monthly(x, "{how}")', _SUMS, gives_many=True,
    ),
    Operation("histogram", r"histogram|distribution", hint="x", gives_many=True),
    Operation("chart", _CHART, gives_many=True),
    Operation("ratio", r"ratios?|divided? by|divide", r" / ", "a.{how}() / b.{how}()", _SUMS),
    Operation(
        "rate", r"(?:per|for (?:each|every)) (?=(?:km|mi|mile|kilo\w*|step|kg|lb|pound|minute|min|hour)s?\b)",
        r" / ", "a.sum() / b.sum()", _SUMS,
    ),
)  # fmt: skip
# These are read from what periods, names and numbers have left.
SUMMARIES = (
    Operation("std", CUES["deviation"], r"\.std\(|'std'", "x.std()", ("std", "mean")),
    Operation("median", CUES["median"], r"median|quantile\(0\.5\)|p50", implies=("median",), constants=(0.5,)),
    Operation("range", CUES["range"], r"max\(.* - .*min\(", "x.max() - x.min()", _EXTREMES),
    Operation("mean", CUES["mean"], r"mean|population", implies=("mean",)),
    Operation("sum", r"total(?:s|led)?|sum|altogether|combined|add(?:ed)? up", r"sum", implies=("sum",)),
    Operation("min", CUES["lowest"], r"min\(|nsmallest\(1\)", ".min()", implies=("min",)),
    Operation("max", CUES["highest"], r"max\(|nlargest\(1\)|streak\(", ".max()", implies=("max",)),
    Operation("very best", "best", r"{best}\(1\)", ".{best}(1)"),
    Operation("very worst", "worst", r"{worst}\(1\)", ".{worst}(1)"),
    Operation("correlation", CUES["link"], r"\.corr\(", "a.corr(b)"),
    Operation(
        "share",
        r"percent(?:age)?|%|share|fraction|proportion",
        r" / |mean\(|pct_change|_rank",
        implies=(*_SUMS, "count"),
    ),
    Operation("count", r"(?:how many|number of|count of)", implies=("sum", "count")),
    Operation("difference", r"difference|minus|how (?:much|many) (?:more|less|fewer|\w+er)", r" - |diff\(", "", _SUMS),
)
# Typed plans have none of these. They have some of the rest, in their plain forms.
BEYOND_PLANS = (
    *("percentile", "iqr", "q1", "q3", "quartiles", "standing", "rank", "order", "top", "bottom", "best", "worst"),
    *("nth highest", "nth lowest", "nth best", "nth worst", "variation", "variance", "skew", "kurtosis", "geometric"),
    *("weighted", "mode", "outliers", "histogram", "ratio", "rate"),
)
# These make a new Series, which any other operation is then applied to.
MAKE_A_SERIES = ("moving", "weekly", "monthly", "weekly change", "change", "gap")
SUMMARY_METHODS = ("mean", "sum", "max", "min", "median", "std", "var")
# Code may call one of these only where it is part of an operation that the question names.
RESHAPING_METHODS = (
    *("abs", "clip", "diff", "pct_change", "shift", "cumsum", "quantile", "rank", "unique", "drop_duplicates"),
    *("nlargest", "nsmallest", "head", "tail", "iloc", "sort_values", "groupby", "count"),
)
