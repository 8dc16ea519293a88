"""An error's class, code and top frame: what stays the same when it happens again."""

import re
from dataclasses import dataclass
from functools import cached_property

from ledger import Record
from ledger.text.lexicon import words
from ledger_checks.incidents.symptoms import ENOUGH, ErrorWords, symptom_of

# Every prompt meets this module once there is an incident, so patterns are compiled on first use.
_NAME_LIKE = r"[A-Z]\w*-?[A-Z\d]|\w[.:][A-Z]"
_CLASS = (
    r"(?m)\b([A-Z]\w*(?:Error|Exception|Violation|Timeout|Fault))\b"
    r"|\b(?:errors|exc|exceptions)\.([A-Z]\w+)|^(?:\w+(?:\.|::))+([A-Z]\w+):"
)
_CODE = (
    r"\b(?:ERR_[A-Z_]{3,}|E(?!RROR|XCEPT|XPECT|XIT|MPTY|VENT|MAIL|XISTS|XPORT|NABLE)[A-Z]{4,14}"
    r"|(?!SHA|ISO|RFC|AES|HTTP)(?:[A-Z]{1,6}\d{3,5}|[A-Z]{2,6}-\d{5})|SIG(?!NAL|NED)[A-Z]{3,4})\b"
    r"|(?<=SQLSTATE[ \[])\w{5}"
)
_SOURCE = r"([\w-]+\.(?:py|[cm]?[jt]sx?|java|kt|rb|go|rs|php|cs|exs?|swift|scala|cc?|cpp))\b"
_FRAME = (
    rf'(?<![\w-]){_SOURCE}", line \d+, in (\S+)|at (?:async )?'
    rf"(?:\S*\.)?([\w$<>]+) ?\((?:[^()\s]*[/\\])?{_SOURCE}"
    rf"|(?<![\w-]){_SOURCE}(?::\d+:in [`'](\w+))?"
)
# Thrown for a thousand reasons, so the message or the frame must agree as well.
_COMMONPLACE = words(
    "TypeError ValueError KeyError IndexError AttributeError RuntimeError AssertionError NameError "
    "OSError IOError ImportError ModuleNotFoundError FileNotFoundError SyntaxError ReferenceError "
    "RangeError NullPointerException RuntimeException IllegalArgumentException IOException "
    "IllegalStateException NoMethodError ArgumentError OperationalError ValidationError ENOENT "
    "TimeoutError ConnectionError PermissionError HTTPError CalledProcessError"
)
_STOCK = (
    "error cannot read property properties undefined null reading object attribute module named"
)
_KEPT_AT_EACH_END = 20_000
_LONGEST_LINE = 400
_MOST_LINES = 8
_TELLS_OF_FAILURE = r"(?i)error|exception|fatal|panic|fail|denied|refused|cannot|unable"

Frame = tuple[str, str]


@dataclass(slots=True, frozen=True)
class Fingerprint:
    classes: frozenset[str]
    codes: frozenset[str]
    frames: tuple[Frame, ...]
    """The file's name and the function, innermost first."""
    message: str

    @classmethod
    def of(cls, text: str) -> "Fingerprint":
        lines = [line[:_LONGEST_LINE] for line in text.splitlines()]
        text = "\n".join(lines)
        frames = [
            (each[1] or each[4] or each[5], each[2] or each[3] or each[6] or "")
            for each in re.finditer(_FRAME, text)
        ]
        if '", line ' in text:
            frames.reverse()
        telling = [
            line
            for line in lines
            if any(re.search(each, line) for each in (_TELLS_OF_FAILURE, _CODE, _CLASS))
        ]
        return cls(
            frozenset("".join(each) for each in re.findall(_CLASS, text)),
            frozenset(re.findall(_CODE, text)),
            tuple(frames),
            "\n".join((telling or lines)[-_MOST_LINES:]),
        )

    def is_same(self, stated: "Fingerprint") -> bool:
        """`stated` is a lesson's, which often has only some of the parts."""
        pairs = ((self.classes, stated.classes), (self.codes, stated.codes))
        if any(ours and theirs and not ours & theirs for ours, theirs in pairs):
            return False
        names = (self.classes & stated.classes) | (self.codes & stated.codes)
        if self.frames and stated.frames:
            return bool(names) and self._has_frame(stated)
        if not names or names - _COMMONPLACE:
            return bool(names)
        details = stated.details()
        return len(details & self.details()) * 2 > len(details) or not details

    def _has_frame(self, stated: "Fingerprint") -> bool:
        """Someone who notes one frame picks their own code's, which need not be the top one."""
        file, function = stated.frames[0]
        frames = self.frames[:1] if len(stated.frames) > 1 else self.frames
        return any(
            file == name and (function == ours or "" in (function, ours)) for name, ours in frames
        )

    def details(self) -> set[str]:
        from ledger.topics import weighted_terms

        told = re.sub(r"(?m)^[\w.]+\.\w+:", " ", self.message)
        bare = re.sub(
            r"\b0x\w+|(?<!\S)[^\s/]*+/\S*|\d+", " ", re.sub(_CLASS, " ", re.sub(_CODE, " ", told))
        )
        return weighted_terms(bare).keys() - weighted_terms(_STOCK).keys()


class Failure:
    """The error in a tool's output or a prompt, as lessons and incidents are matched with it."""

    def __init__(self, text: str) -> None:
        if len(text) > 2 * _KEPT_AT_EACH_END:
            text = f"{text[:_KEPT_AT_EACH_END]}\n{text[-_KEPT_AT_EACH_END:]}"
        self._text = text
        self._may_be_named = re.search(_NAME_LIKE, text) is not None

    @cached_property
    def report(self) -> ErrorWords:
        return ErrorWords(self._text)

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint.of(self._text)

    def is_same(self, record: Record) -> bool:
        theirs = _stated_by(record)
        if theirs.classes or theirs.codes:
            return self.fingerprint.is_same(theirs)
        return bool(symptom_of(record)) and self.resembles(record)

    def resembles(self, record: Record) -> bool:
        """It has the record's message, though perhaps under another class or from elsewhere."""
        stated = Fingerprint.of(symptom_of(record)).details()
        has_message = len(stated) > 1 and stated <= self.fingerprint.details()
        return has_message or self.resemblance(record) > 0

    def resemblance(self, record: Record) -> float:
        """1 for the same fingerprint, less for the same code or wording, and otherwise 0."""
        worded = self.report.resemblance(record)
        if not self._may_be_named or not (self.fingerprint.classes or self.fingerprint.codes):
            return worded
        theirs = _stated_by(record)
        if self.fingerprint.is_same(theirs):
            return 1.0
        has_code = (self.fingerprint.codes & theirs.codes) - _COMMONPLACE
        return max(worded, ENOUGH) if has_code else worded


def _stated_by(record: Record) -> Fingerprint:
    told = f"{record.title}\n{record.fields.get('evidence', '')}\n{record.text[:2000]}"
    return Fingerprint.of(symptom_of(record) or told)
