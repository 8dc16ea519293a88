"""The shapes of a date, as patterns without groups, for telling files and lines apart.

`dates` reads what a date stands for, however it is written.
"""

from ledger.model.times import PLAIN_DATE

YEAR = r"(?:19|20)\d\d"
ISO_DAY = PLAIN_DATE
# A file's name may leave out the hyphens.
MONTH_IN_NAME = r"\d{4}-?\d\d"
DAY_IN_NAME = rf"{MONTH_IN_NAME}-?\d\d"
DATED_HEADING = rf"(?m)^#+ .*{ISO_DAY}"
