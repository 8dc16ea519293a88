"""Finds the id prefixes that people cite, but that no source has."""

import re
from collections import Counter

from ledger.store.reader import Reader

_RECORDS_SAMPLED = 5000
_MOST_REPORTED = 8
_FEWEST_CITATIONS = 5
_FEWEST_IDS = 3
# The number is found first: a pattern that opens with a fixed character is many times quicker.
_NUMBER = re.compile(r"-(\d{1,6})(?![\w-])")
_PREFIX = re.compile(r"(?<![\w/.#=-])(?:[A-Z][A-Z0-9]{1,7}|id|bd|br|task)\Z")
_LONGEST_PREFIX = 8
# Standards, algorithms and products, whose numbers are nobody's records.
_NO_TRACKER = re.compile(
    r"UTF|UCS|SHA|MD|CRC|AES|RSA|HMAC|ISO|IEC|IEEE|RFC|PEP|CVE|CWE|GHSA|BIP|EIP|ERC|FIPS|NIST|SP"
    r"|GPT|GLM|HTTP|TLS|SSL|IPV|GPL|LGPL|AGPL|BSD|MPL|CC|COVID|UTC|GMT|ECMA|ES|CP|X86|WCAG"
)
# A specification numbers its own requirements and criteria. No tracker has them.
_REQUIREMENT = re.compile(r"N?FR-\d+|(?:SC|AC)-(?:0\d+|\d)")


def unsourced_prefixes(reader: Reader) -> dict[str, int]:
    """With how often each is cited in the newest records."""
    cited: dict[str, Counter[str]] = {}
    for text in reader.latest_texts(_RECORDS_SAMPLED):
        for number in _NUMBER.finditer(text):
            end = number.start()
            prefix = _PREFIX.search(text, max(end - _LONGEST_PREFIX, 0), end)
            if prefix and not _REQUIREMENT.fullmatch(prefix[0] + number[0]):
                cited.setdefault(prefix[0], Counter())[number[1]] += 1
    often = Counter(
        {
            prefix: numbers.total()
            for prefix, numbers in cited.items()
            if len(numbers) >= _FEWEST_IDS and numbers.total() >= _FEWEST_CITATIONS
            if not _NO_TRACKER.fullmatch(prefix) and not reader.knows_prefix(prefix.lower())
        }
    )
    return dict(often.most_common(_MOST_REPORTED))


def about_prefixes(unsourced: dict[str, int]) -> str:
    cited = ", ".join(f"{prefix}- ({count:,} times)" for prefix, count in unsourced.items())
    return f"These id prefixes are often cited, but no source has them: {cited}."
