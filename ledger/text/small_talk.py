"""Greetings, thanks and leave to carry on: the commonest prompts, with nothing to look up."""

COURTESY = frozenset(
    """
    hi hello hey thanks thank thx cheers great nice good perfect awesome cool lovely congrats bye
    goodbye morning lgtm well sounds looks
    """.split()  # noqa: SIM905
)
ACKNOWLEDGING = frozenset(
    "ok okay yes no sure go ahead on it that this do please and the good sounds".split()  # noqa: SIM905
)
_CARRYING_ON = frozenset({"continue", "carry", "keep", "going", "proceed", "you", "yep", "yeah"})
_ALL = COURTESY | ACKNOWLEDGING | _CARRYING_ON
_LONGEST = 80


def is_small_talk(prompt: str) -> bool:
    if len(prompt) > _LONGEST:
        return False
    return _ALL.issuperset(word.strip(".,;:!") for word in prompt.lower().split())
