"""The English words that the package knows. Patterns expect `words`, joined by spaces."""

import re

LANGUAGE = "en"
# The built-in topic for verdicts on a thing as a whole.
OVERALL = "Overall"

_WORD = re.compile(r"[^\W_]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words(text: str) -> list[str]:
    """In lower case, and without apostrophes: "can't" is `cant`."""
    return _WORD.findall(re.sub("['’`]", "", text).lower())


def heading_words(heading: str) -> list[str]:
    return words(_CAMEL.sub(" ", heading[:500]))


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Common in English reviews, and no word of another language that is common in reviews.
COMMON = _set(
    """the and it its this that with but very they you have were our from there would not too
    good great nice"""
)
# The marks that Google puts between a review and its translation.
TRANSLATED, ORIGINAL = "(Translated by Google)", "(Original)"

# Headings of columns

TEXT_WORDS = ("text", "review", "reviews", "comment", "comments", "feedback", "body", "content")
TEXT_NAMES = (
    *TEXT_WORDS,
    *(f"review {word}" for word in ("text", "body", "content", "comment")),
    *("message", "sentence", "tweet", "verbatim"),
)
SIDE_NAMES = ("pros", "cons", "dislikes")
TEXT_HEADING = re.compile(rf"({'|'.join(TEXT_WORDS)}|\bopinion|\btestimonial)$|review text")
# Beside other answers, these name the reviews, where "Course content" or "Comments" is one of them.
REVIEW_HEADING = re.compile(r"\breviews?\b|^(text|body|message|sentence|tweet|verbatim)$")
WRITER_HEADING = re.compile(r"(customer|guest|user|client|patient|visitor)s? \w+")
# Sentences that are about the reviews, or a second copy of them.
CONTEXT_HEADING = re.compile(
    r"descri\w+n|translat|original|internal|\b(about|bio|context|features|details|notes?|question)$"
)
# These only happen to end in a word for text.
FALSE_TEXT_HEADING = re.compile(r"\b(context|pretext|previews?|(no|some|any|every|anti)body)$")
_BUSINESS = "owners?|developers?|dev|management|managers?|business|host|seller|vendor|company|"
_BUSINESS += "merchant|brand|store|shop|hotel|property|restaurant|staff|agent|admin|support|our"
REPLY_HEADING = re.compile(
    rf"""repl(y|ies)\b | \breply | \b({_BUSINESS})\ ?(responses?|answers?)\b
    | \b(response|answer)\ (from|by|of)\ (the\ )?({_BUSINESS})\b
    | \b(response|answer)\ to\ (the\ )?(review|customer|guest)
    | \b(owner|developer|host|seller)\ (comments?|message|text)\b""",
    re.VERBOSE,
)
# These may hold the reviews, but their names do not make it likelier.
INSIDER_HEADING = re.compile(r"\b(internal|staff|agent|admin|moderator|manager|response|answer)\b")
LABEL_HEADING = re.compile(
    r"""\b(names?|username|ids?|uuid|url|link|email|address|author|reviewer|user|customer|guest
    |product|item|sku|categor(y|ies)|tags|location|branch|date|time|timestamp|agent)$""",
    re.VERBOSE,
)
TITLE_HEADING = re.compile(r"((review|comment|feedback) ?)?(title|summary|headline|subject)")
# No review is one of these, so a row that has one is a header.
ANY_HEADING = re.compile(
    rf"""{LABEL_HEADING.pattern} | {_BUSINESS} | title|summary|headline|subject|post|description
    |response|answer|place|app|city|country|language|source|status|sentiment|label|type|topic""",
    re.VERBOSE,
)
QUESTION_START = _set("what how why which where please tell describe any is do did")
REPLY_START = re.compile(
    r"""(dear|hi|hello)\b | thanks?\ (you\ )?(so\ much\ |very\ much\ )?(for|\w+\ for)
    \ (your\ (\w+\ )?(review|feedback|comment|rating|words)|taking|sharing|letting|writing|choosing)
    | we(re|\ are)?\ (\w+\ )?(sorry|apologi[sz]e|appreciate\ your|glad\ (you|to|that))""",
    re.VERBOSE,
)
CHOICES = _set("yes no y n true false positive negative neutral")
STATUS = re.compile(
    r"""(not\ (yet\ )?|un|re|partly\ |partially\ )?(open(ed)?|new|closed|(re)?solved|pending|done
    |escalated|upheld|rejected|dismissed|withdrawn|approved|published|flagged|assigned|answered
    |refunded|logged|filed|raised|received|complete[d]?|fixed|ongoing|investigating|on\ hold
    |sent|passed|forwarded|referred|waiting\ (on|for)\ (the\ )?(customer|agent|reply|response)
    |in\ (progress|review)|under\ \w+|awaiting(\ \w+){1,2})(\ (with|without|by|to)(\ \w+){1,3})?""",
    re.VERBOSE,
)

_NOTE = r"( (review|comment|feedback|text|point|aspect|thing)s?)*"
_TROUBLES = "pain ?points?|frustrations|annoyances|gripes|challenges|difficulties|obstacles|"
_TROUBLES += "barriers|blockers|struggles|problems|issues|concerns"
_ASKED = r"(what|which|anything|something|one thing|things?|areas?)\b.*"
COMPLAINTS_HEADING = re.compile(
    rf"""((review|the|main|top|any)\ )?
      (cons|dislikes?|disliked|negatives?|bad|complaints?|disadvantages|downsides|drawbacks
      |weaknesses|lowlights|improvements?|to\ improve|(least\ liked|liked\ least))(?-x:{_NOTE})
    | .*\b(suggestions?|ideas?|areas?|room)\ (\w+\ ){{0,3}}(for|of|to)\ improve(ment)?s?\b.*
    | .*\b(?-x:{_ASKED})\b(improve[d]?|improvements?|(do|done|be|been|make\ .*)\ better|dislike[d]?
      |(do|done)\ differently|(you|we)\ change|least|worst|went\ wrong|disappoint\w*|frustrat\w*
      |(not|didnt|dont)\ (you\ )?(like|enjoy|(go|work)\ (so\ )?well)
      |was\ (bad|not\ (so\ )?good))\b.*
    | .*\bhow\ (\w+\ )?(to|could|can|should|might|would)\ (\w+\ ){{0,4}}
      (improve[d]?|(do|done|be)\ better|make\ .*better)\b.*
    | .*\b(worst|least\ favou?rite|hardest|most\ (annoying|difficult|frustrating))
      \ (thing|part)s?\b.*
    | ((any|main|top|key|biggest|other|customer|user)\ )?
      (?-x:{_TROUBLES})(\ (faced|encountered|experienced))?
    | (?!.*\b((re)?solv|benefit|overc[oa]me|enjoy))
      .*\b(what|which|describe|list|biggest|main|top|greatest)\b.*
      \b((?-x:{_TROUBLES})|(biggest|main|greatest)\ (challenge|problem|concern|obstacle)
      |struggle|annoys|annoyed|bothers|bothered)\b.*""",
    re.VERBOSE,
)
PRAISE_HEADING = re.compile(
    rf"""((review|the|main|top|any)\ )?
      (pros|likes?|liked|positives?|good|praise|compliments?|advantages|upsides|strengths
      |highlights|(most\ liked|liked\ most))(?-x:{_NOTE})
    | .*\b(?-x:{_ASKED})\b((?<!would\ )(?<!not\ )(?<!nt\ )you\ (most\ |particularly\ )?
      (like|liked|love|loved|enjoy|enjoyed)(?!\ (to|us|least|the\ least)\b)
      |(?<!not\ )(went|worked|works|did|do|doing|done)\ (\w+ly\ )?well|(was|is)\ (good|great)
      |the\ best)\b.*
    | .*\b(best|(?<!least\ )favou?rite)\ (thing|part)s?\b.*""",
    re.VERBOSE,
)
# A question that asks for either side has none.
EITHER_SIDE = re.compile(r"\b(like|liked|good|well|best)\b.*\b(or|and)\b.*\b(not|dis|bad|didnt)")

# Answers to a survey

# What people and survey tools write in place of an answer.
BLANK_ANSWER = re.compile(
    r"n ?a|nil|none|nothing|null|unanswered|(left )?blank|(respondent )?skipped( this question)?"
    r"|no (comments?|answer|response|feedback|negative|positive)( given| provided)?"
    r"|(did not|didnt|prefer not to|declined to) (answer|say|comment)"
    r"|not (answered|applicable|given|provided|stated|specified)"
)

# Trimmed from the edges of a clause, and of a found aspect.
LOOSE_STARTS = _set("and but or • · ▪ ● * - – —")
LOOSE_ENDS = _set("and but or the my as when if because while although which - / (")
LOOSE_ASPECT_EDGES = LOOSE_ENDS | _set("of with for")

# Sentences and phrases

# A phrase goes on after these.
OPEN_ENDS = _set(
    """a an the my our your their its whose of to for with from at by than and but or because very
    not n't don't didn't doesn't won't wouldn't isn't wasn't can't couldn't is was are were"""
)
# A phrase that starts with one of these leans on the words before it.
DEPENDENT_STARTS = _set(
    "that who where what how of to for with without from at by in on than is are was were"
)
# A clause often ends before one of these, or starts after it.
LINKS = _set(
    """and but or so because as since while when if though although however which until unless
    except plus yet then also"""
)
# These alone are no statement.
FUNCTION_WORDS = LINKS | _set(
    """a an the my our your their its his her this that these those i we you he she it they me us
    them there of to for with from at by in on than am is was are were be been have has had do
    does did will would 's 'm 're 've ’s ’m ’re ’ve very"""
)
# Glued to the word before it, each of these starts a sentence, where "Tube" only ends a name.
OPENERS = _set(
    """The This That There They It Its We Our My No Not Nothing Everything Very Really Great Good
    Bad Nice Poor Excellent Lovely Would Was But Also However Stayed"""
)
# "No taste" is a fault of its own, and "does not taste good" is not that fault.
NEGATIONS = dict.fromkeys(_set("no without lack lacks lacked lacking"), "no") | dict.fromkeys(
    _set(
        """not never cannot unable cant dont doesnt didnt wont isnt wasnt arent werent couldnt
        wouldnt havent hasnt neither nor"""
    ),
    "not",
)
DEGREES = _set("too very so overly extremely bit")
# These terms say no more than a statement's side, so a point's name claims nothing by them.
MILD_WORDS = _set(
    """bad poor good great nice problem worst horrible terrible awful pathetic disappoint
    not too but add please like really just even ever all any some only more much get can could
    should out up"""
)
# Things that have nothing to do with the action of the same stem, though their vectors are alike.
UNRELATED_ACTIONS = {
    "book": "booking",
    "dress": "dressing",
    "market": "marketing",
    "park": "parking",
    "ship": "shipping",
    "train": "training",
}
