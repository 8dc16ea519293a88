"""The classes of English words, and the forms of verbs."""


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def any_of(*classes: frozenset[str] | str) -> str:
    """A pattern without groups for one word of these classes. A string is a list of words."""
    listed = {word for each in classes for word in (words(each) if isinstance(each, str) else each)}
    return f"(?:{'|'.join(sorted(listed, key=lambda word: (-len(word), word)))})"


DETERMINERS = words(
    "the a an this that these those our its their my your each every any some no all both another"
)
PREPOSITIONS = words(
    "in into inside within under via through to onto on by with alongside for from of at as during "
    "against behind about over across per like than after before until without"
)
MODALS = words("will shall should must can could would may might ll cannot")
VERB_NEGATIONS = words("not never")
# They can open an afterthought: "30 seconds, not 60", "and no retries".
PHRASE_NEGATIONS = words("not no nothing")
# They can stand right before the name of what is not there.
NOUN_NEGATIONS = words("not no without")
NEGATIONS = (
    VERB_NEGATIONS | PHRASE_NEGATIONS | NOUN_NEGATIONS | words("neither nor none cannot avoid")
)
DO_NOT = r"(?:do not|don't)"
DO_NOT_AS_TYPED = r"do ?n[o'’]?t"
COORDINATORS = words("and but")
CAUSES = words("because since")
CONCESSIONS = words("although though")
CONDITIONS = words("if unless whether")
PRESENT_BE = words("is are am re")
PAST_AUXILIARIES = words("was were had did been has have ve")
AUXILIARIES = MODALS | PRESENT_BE | PAST_AUXILIARIES | words("be being do does get gets got")
HEDGES = CONDITIONS | words(
    "might may maybe could would probably perhaps possibly potentially suppose"
)
CONTRASTS = words("unlike versus vs avoids avoiding avoided")
STAYING = words("stay stays stayed remain remains remained go goes")
# Their object becomes a part of the project.
ADOPTING = words(
    "use add adopt introduce reintroduce install import depend rely bring pull switch migrate "
    "implement build create write support suggest propose"
)
# Their object goes away.
REMOVING = words(
    "remove delete drop retire purge rename replace strip uninstall eliminate reject "
    "decline abandon "
    "deprecate discard exclude forbid prohibit ban scrap stop ditch swap supersede disallow"
)
ABSENT = words(
    "removed deleted dropped retired purged renamed replaced gone dead rejected abandoned "
    "deprecated discarded excluded forbidden prohibited banned scrapped superseded obsolete "
    "absent declined disallowed unnecessary overkill out away"
)
SUBJECTS = words("i we you they it he she someone somebody")
# Said of a file or a name that is not where it was.
MISSING = words("missing absent deleted removed dropped renamed moved")
_CONJUNCTIONS = CAUSES | CONCESSIONS | words("if when once while unless where or are have")
_ADVERBS = words(
    "also then now just still first next later soon already not never instead only all both please "
    "always again finally afterwards meanwhile so and but maybe perhaps even yet best better"
)

IRREGULAR_PAST = words(
    "was were had did done been made built rebuilt found wrote written rewrote rewritten took "
    "taken gave given went gone came saw seen began begun broke broken brought caught chose chosen "
    "got kept knew known laid led left lost met ran said sent shown spent taught thought told "
    "threw thrown undid undone drew drawn grew grown held hid hidden fell spun arose learnt became "
    "meant stood understood withdrew withdrawn overrode overridden"
)
# Their past is spelt like their present.
UNCHANGING = words("put set split cut hit let read shut")
# What is done to a source, not to a place where work happens.
CONSULTING = words(
    "see read reread use reuse follow mirror copy check review revert undo compare consult refer "
    "reference cite mention note recall remember look verify confirm validate match imitate apply "
    "adopt borrow learn keep preserve respect inspect study audit summarize summarise link credit "
    "thank call rely base describe explain show say find know repeat reproduce quote benefit "
    "leverage assume think remain stay relate correspond point contrast suggest exist list outline "
    "contain illustrate demonstrate discuss"
)
_WORKING = words(
    "add address adjust allow amend append assign attach backfill batch begin block bolt bring "
    "broaden build bump bundle carry change claim clean close combine commit complete configure "
    "continue convert coordinate cover create cut declare defer define delegate delete deliver "
    "deploy design develop disable dispatch do document draft drop edit emit enable enforce ensure "
    "execute expand export expose extend extract file finalize finalise finish fit fix fold "
    "generate get give go group hand handle hang harden hold hook implement import improve include "
    "index insert install integrate introduce investigate kick land launch leave lift load log "
    "make merge migrate modify move open own park patch perform persist pick piggyback place plan "
    "port postpone prepare provide prioritize prioritise publish pull punt push put queue raise "
    "rebuild record recreate redo refactor register reimplement reintroduce release remove rename "
    "replace resolve restore resume resurrect revive rework rewrite ride roll route run save "
    "schedule scope send set ship slip slot split squeeze stage start store submit support swap "
    "switch tack tackle take test track tuck tune turn update upgrade widen wire work wrap write "
    "cache limit mock rate serve style "
    "grep knock lump scaffold sneak unblock "
    "belong happen fall come arrive sit live become need want wait depend require"
)
VERBS = CONSULTING | _WORKING
_NOT_PAST = words("need speed feed seed embed proceed exceed succeed red bed shed indeed hundred")
_NOT_ADVERBS = words("apply rely reply supply imply comply family assembly anomaly")


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and word not in _NOT_ADVERBS)


def is_past(word: str) -> bool:
    """A past tense or a past participle."""
    return word in IRREGULAR_PAST or (word.endswith("ed") and word not in _NOT_PAST)


def base_of(word: str) -> str | None:
    """The plain form of a known verb."""
    if word in VERBS:
        return word
    for ending in ("s", "es", "ed", "d", "ing", "ies", "ied"):
        if word.endswith(ending):
            stem = word.removesuffix(ending)
            undoubled = stem[:-1] if stem[-2:-1] == stem[-1:] else stem
            for form in (stem, f"{stem}e" if ending == "ing" else f"{stem}y", undoubled):
                if form in VERBS:
                    return form
    return None


def is_command(clause: list[str]) -> bool:
    """It opens with a bare verb: a known one, or any word that takes an article after it."""
    first, second = [*(word for word in clause if not is_adverb(word)), "", ""][:2]
    if first in VERBS:
        return second not in PRESENT_BE | MODALS | PAST_AUXILIARIES and second != "of"
    is_function_word = first in PREPOSITIONS | DETERMINERS | SUBJECTS | _CONJUNCTIONS | MODALS
    is_inflected = is_past(first) or first.endswith(("s", "ing"))
    takes_object = second in ("the", "a", "an", "it", "them", "this", "these", "all", "our")
    return takes_object and first.isalpha() and not is_function_word and not is_inflected
