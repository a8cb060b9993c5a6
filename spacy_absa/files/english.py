"""The English words that tell a table's header from its data, and its data from the rest."""

import re

# A survey's columns are questions, or requests such as "Tell us about your stay."
REQUEST = re.compile(
    r"""[?:]$
    | ^(q?\d+\W+)?(please\ )?(tell\ us|let\ us\ know|describe|explain|share|rate|list|enter)\b
    | ^(please|if)\b .* \b(comments?|feedback|specify|explain|below|here|tell\ us)\b
    | \?\ (please|if|why|\()
    | ^(what|how|why|which|do|did|would|is\ there|any\w*)\b .* \b(you|your|we|us)\b [^.!]*$""",
    re.IGNORECASE | re.VERBOSE,
)
HEADING_WORD = re.compile(
    r"\b(id|name|date|time|rating|score|stars|title|reason|comments?|remarks|notes?|feedback)\b",
    re.IGNORECASE,
)
# Words of a remark that a column's name seldom has.
REMARK_WORD = re.compile(r"\b(i|my|is|are|was|were|very|too|but|not)\b|n['’]t\b", re.IGNORECASE)
# A sheet or a file that is about the data.
SIDE_MATTER = re.compile(
    r"summary|overview|dashboard|pivot|totals|read ?me|licen[cs]e|manifest|metadata|codebook"
    r"|^(cover|info|about|instructions|legend)\b",
    re.IGNORECASE,
)
# What a server files its records under.
WRAPPERS = ("data", "items", "records", "results", "rows")
