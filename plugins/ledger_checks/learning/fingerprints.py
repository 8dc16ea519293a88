"""An error's class, code and top frame: what stays the same when it happens again."""

import re
from dataclasses import dataclass

from ledger import Record
from ledger.topics import weighted_terms
from ledger_checks.wording.symptoms import Report
from ledger_checks.wording.verbs import words

_CLASS = re.compile(
    r"\b([A-Z]\w*(?:Error|Exception|Violation|Timeout|Fault))\b"
    r"|\b(?:errors|exc|exceptions)\.([A-Z]\w+)|^(?:\w+(?:\.|::))+([A-Z]\w+):",
    re.MULTILINE,
)
_CODE = re.compile(
    r"\b(?:ERR_[A-Z_]{3,}|E(?!RROR|XCEPT|XPECT|XIT|MPTY|VENT|MAIL|XISTS|XPORT|NABLE)[A-Z]{4,14}"
    r"|(?!(?:ADR|DR|RFC|ISO|SHA|PR|ID)\b|SHA\d)[A-Z]{1,6}-?\d{3,5}|SIG[A-Z]{3,4})\b"
    r"|(?<=SQLSTATE[ \[])\w{5}"
)
_SOURCE = r"([\w-]+\.(?:py|[cm]?[jt]sx?|java|kt|rb|go|rs|php|cs|exs?|swift|scala|cc?|cpp))\b"
_FRAME = re.compile(
    rf'{_SOURCE}", line \d+, in (\S+)|at (?:async )?'
    rf"(?:\S*\.)?([\w$<>]+) ?\((?:[^()\s]*[/\\])?{_SOURCE}"
    rf"|{_SOURCE}(?::\d+:in [`'](\w+))?"
)
# Thrown for a thousand reasons, so the message or the frame must agree as well.
_COMMONPLACE = words(
    "TypeError ValueError KeyError IndexError AttributeError RuntimeError AssertionError NameError "
    "OSError IOError ImportError ModuleNotFoundError FileNotFoundError SyntaxError ReferenceError "
    "RangeError NullPointerException RuntimeException IllegalArgumentException IOException "
    "IllegalStateException NoMethodError ArgumentError OperationalError ValidationError ENOENT"
)
_STOCK = (
    "error cannot read property properties undefined null reading object attribute module named"
)
_LONGEST_LINE = 400
_MOST_LINES = 8
_TELLS_OF_FAILURE = re.compile(r"(?i)error|exception|fatal|panic|fail|denied|refused|cannot|unable")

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
            for each in _FRAME.finditer(text)
        ]
        if '", line ' in text:
            frames.reverse()
        telling = [
            line
            for line in lines
            if _TELLS_OF_FAILURE.search(line) or _CODE.search(line) or _CLASS.search(line)
        ]
        return cls(
            frozenset("".join(each) for each in _CLASS.findall(text)),
            frozenset(_CODE.findall(text)),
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
        told = re.sub(r"(?m)^[\w.]+\.\w+:", " ", self.message)
        bare = re.sub(r"\b0x\w+|\S*/\S*|\d+", " ", _CLASS.sub(" ", _CODE.sub(" ", told)))
        return weighted_terms(bare).keys() - weighted_terms(_STOCK).keys()


class Failure:
    """The error in a tool's output or a prompt."""

    def __init__(self, text: str) -> None:
        self.fingerprint = Fingerprint.of(text)
        self._report = Report(text)

    def is_same(self, record: Record) -> bool:
        ours, stated = self.fingerprint, record.fields.get("error")
        theirs = Fingerprint.of(
            str(
                stated
                or f"{record.title}\n{record.fields.get('evidence', '')}\n{record.text[:2000]}"
            )
        )
        if theirs.classes or theirs.codes:
            return ours.is_same(theirs)
        return bool(stated) and self.resembles(record)

    def resembles(self, record: Record) -> bool:
        """It has the record's message, though perhaps under another class or from elsewhere."""
        stated = Fingerprint.of(str(record.fields.get("error", ""))).details()
        has_message = len(stated) > 1 and stated <= self.fingerprint.details()
        return has_message or self._report.resemblance(record) > 0
