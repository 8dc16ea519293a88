"""A secret that is known only by its name, as in `password=…`. The same place often holds code."""

import re

MARK = "[redacted secret]"

_NAME = re.compile(
    r"(?P<name>(?i:secret|pass(?:wd|word|phrase)|token"
    r"|(?:api|access|private|secret|account|signing|encryption|master)[_ -]?key(?:_base)?)"
    # The short forms only as a setting has them: "pass" is a word, and `PWD` a folder.
    r"|(?:(?<=_)(?:PASS|PWD)|(?<=(?i:db_))pass|[Pp]wd)(?==))"
    r"(?:\\?[\"'`]|\*\*)?[ \t]{0,40}(?P<sign>:=|=>|[:=]|(?<= )is:? )"
    r"(?:\*\*)?[ \t]{0,40}(?:\\?[\"'`])?+"
    r"|--(?P<flag>password|token|api-key) (?:\\?[\"'`])?+"
)
# It ends at an escape, at the next parameter, and where Chinese or Japanese begins.
_VALUE = re.compile(r"(?:(?![&,;][\w.-]{1,40}[=:]|\\[nrt\"']|</)[^\s\"'`\u2e80-\uffff])++")
_JUDGED, _SHORTEST = 200, 8
_NO_VALUE = re.compile(
    r"[$*=<{\[(]|%[({s]|[a-z][a-z0-9+]*://|(?:[\w-]*[_-])?(?i:your)[_-]|\d{4}-\d\d-\d\d(?:T|$)"
    # A call, an item, or an attribute of what programs keep such things in.
    r"|(?:[A-Za-z_]\w*(?:\.|::|->))*[a-z_]\w*\(|[a-z_.]+\["
    r"|(?:self|this|cls|os|process|env|var|settings|conf(?:ig)?|cfg|args|opt(?:ion)?s|params"
    r"|req(?:uest)?|res(?:ponse)?|form|data|user|secrets|cred(?:ential)?s)\.[A-Za-z_]"
    # A type.
    r"|(?:Big)?(?i:u?int|float|bytes)\d{1,3}(?:[A-Z][a-z]+)*(?![\w@#!])"
    # A file.
    r"|(?:[\w.~-]*/)+[\w-]+\.[a-z]{1,5}(?::[\d:-]+)?$|[\w-]+\.[a-z]{1,5}:[\d:-]+$"
    r"|[~.]{0,2}(?:/[a-z_.-]+\d?){2,}$"
)
_ALGORITHM = (
    r"(?i:(?:aes|sha|rsa|hs|rs|es|ed|x|base|utf|oauth|pkcs|md|v)\d{1,5}|chacha20|poly1305"
    r"|pbkdf2|argon2(?:id|[id])?|secp\d{3}[rk]1)"
)
_WORD = re.compile(rf"[A-Z]?[a-z]+|[A-Z]+|{_ALGORITHM}")
_RANDOM = re.compile(r"(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{8}")


def without_named_secrets(text: str) -> str:
    """Each value is judged by its start, so the time is linear in the text."""
    kept, done = [], 0
    for name in _NAME.finditer(text):
        start = name.end()
        opening = _VALUE.match(text, start, start + _JUDGED) if start > done else None
        if opening and _is_secret(name, _trimmed(opening[0])):
            kept += [text[done:start], MARK]
            done = start + len(_trimmed((_VALUE.match(text, start) or opening)[0]))
    return "".join([*kept, text[done:]])


def _trimmed(value: str) -> str:
    """Without the punctuation of the sentence or the code around it."""
    value = value.rstrip(".,;:").removesuffix("**")
    for opens, closes in ("()", "[]", "{}", "<>"):
        if opens not in value:
            value = value.rstrip(closes + ".,;:")
    return value


def _is_secret(name: re.Match[str], value: str) -> bool:
    has_both = re.search(r"\d", value) and re.search(r"[^\W\d_]", value)
    if len(value) < _SHORTEST or not has_both or _NO_VALUE.match(value):
        return False
    if re.fullmatch(_ALGORITHM, value):
        return False
    # A sentence mostly describes it: "the password is SHA256-hashed".
    if (name["sign"] or "").startswith("is") and _is_words(value):
        return False
    if (name["name"] or name["flag"]).lower().startswith(("pass", "pwd")):
        return True
    if re.search(r"[.(\[]\w", value):
        return any(map(_RANDOM.match, re.split(r"[^A-Za-z0-9]+", value)))
    return not (_is_prose(name) and _is_words(value))


def _is_prose(name: re.Match[str]) -> bool:
    """As in "Design token: …", and not the key of a setting."""
    if name["sign"] != ":":
        return False
    before = name.string[max(name.start() - 2, 0) : name.start()]
    is_own_word = not re.search(r"[\w\"'-]$", before)
    is_phrase = " " in name["name"] or re.fullmatch(r"\w ", before) is not None
    return is_own_word and (name["name"].lower() == "token" or (is_phrase and "_" not in name[0]))


def _is_words(value: str) -> bool:
    """With at most one number, as `AES-256-GCM` and `color-gray-500` are."""
    numbers = [part for part in re.split(r"[-_/]+", value) if part and not _WORD.fullmatch(part)]
    return not numbers or (len(numbers) == 1 and re.fullmatch(r"\d{1,6}", numbers[0]) is not None)
