"""A guard for an intent router, so that a request to recall never gets a menu of features."""

import re
from typing import Literal

from ledger.text.sentences import sentences

Intent = Literal["capability", "personal", "project", "ask"]

_LONGEST = 2000
_LONGEST_TOPIC = 5
_CONTRACTED = {"'ve": " have", "'d": " had", "'re": " are", "'ll": " will", "'m": " am"}
_SPELT_OUT = {"u": "you", "ya": "you", "ur": "your", "whats": "what is", "abt": "about"}
_COURTESY = (
    r"^(?:(?:hey|hi|hello|ok|okay|so|and|um|please|pls|also|well|now|sorry|just|btw"
    r"|quick question) )+"
    r"|(?: (?:please|pls|again|thanks))+$"
)

_RECALL = r"(?:remember(?:ed|ing)?|recall(?:ed)?|recollect|memori[sz]ed)"
_KEPT = r"(?:saved|stored|noted|kept|recorded|learn(?:ed|t)|logged|written down|picked up|retained)"
_TOLD = (
    r"(?:told|said|mentioned|shared|gave|given|asked|decided|agreed|discussed|chose|picked|settled"
    rf"|talked|tried|wrote|jotted|{_KEPT})"
)
_WH = r"(?:what|when|where|who|whose|which|why|how)"
# Things that belong to the product, not to the person's life or work.
_PRODUCT = (
    r"(?:options?|data|account|privacy|subscription|settings|limits?|quota|storage|permissions?"
    r"|features?|commands?|capabilit(?:y|ies)|abilit(?:y|ies)|skills|tools|functions?"
    r"|integrations?)"
)
_ANYTHING = (
    r"(?:things|stuff|information|info|facts|details|context|conversations?|chats?|people|users"
    r"|images|pictures|photos|files|documents|messages|everything|faces|names|dates|preferences)"
)
_HOW_TO = (
    r"^what (?:do|should|must|can) i (?:type|say|press|click|do|run|use|ask)\b|"
    r"^(?:\w+ ){0,4}?how (?:to|(?:do|can|could|would|should|might) (?:i|we|one|you|people)"
    r"(?! (?:usually|normally|like|take|prefer|spell)\b)|does (?:your|the|this|it|memory|recall"
    r"|remembering)|is (?:your|my data|memory)"
    r"|(?:long|far|much|many)\b.* (?:can|will|do) you(?! (?:have|know|remember about)))\b"
    r"|\bis (?:it possible|there (?:a|any|some) (?:way|limit|cap|command|option|setting|feature))\b"
    r"|^(?:can|could|may|should) (?:i"
    r"|we) (?!(?:see|have|get|hear) (?:my|the|what|all|everything|a list))"
    r"|^(?:do|must) (?:i|we) (?:need|have) to\b|\bwhat happens\b"
    r"|^(?:could|would) you\b.* if i (?:asked|told you|wanted)(?: you| to)*$"
    r"|^(?:if|when|once) i (?:tell|ask|say|close|delete)\b"
    r"|\b(?:way|command|syntax|steps|trick) (?:to|for)\b"
    r"|\b(?:who|anyone)(?: else)? (?:can|has) (?:see|read|access)"
    r"|^where (?:do you|(?:is|are) .*) (?:stored?|keep|kept|saved?)\b"
)
# Each points at something that was said or is so: the answer is a memory, whatever the frame.
_PARTICULAR = (
    rf"^{_WH}\b.* (?:i|we) (?:had |last )?\w{{3,}}(?<!e)ed\b|"
    rf"\b(?:i|we) (?:have |had |already |once |just |last |ever )*{_TOLD}\b"
    rf"|\b(?:did|have|had)(?: not)? (?:i|we) (?!to\b)|\b(?:was|were) (?:i|we|my|our|decided)\b"
    rf"|\b(?:have|did) you (?:\w+ )?(?:{_KEPT}|{_RECALL}|got|save|store|note|learn|record)\b"
    rf"|\byou (?:have )?(?:{_KEPT}|remembered)\b"
    r"|\bremind (?:me|us) (?:of|about|wh\w+|how|if)\b(?! things| stuff)"
    r"|\b(?:refresh|jog) my memory\b"
    r"|\bcatch me up\b|\bleft off\b|\bwho am i\b"
)
_IN_GENERAL = (
    r"\b(?:between|across|over|after|in (?:other|future|new|different)|from (?:one|other))"
    r" (?:\w+ ){0,2}(?:sessions?|chats?|conversations?|projects|devices|restarts?|time)\b"
    r"|\b(?:forever|permanently|automatic\w*|long term|in general|in the future|next time)\b"
    r"|\b(?:later|if i (?:ask|want|tell)|you do with|you use)\b"
    r"|^(?:can|could) you (?:read|search|access|edit|delete)\b(?! me| back)"
    r"|^(?:will|would) you (?:still |be able to )?(?:remember|forget|recall|keep)\b"
    r"|\b(?:kinds?|sorts?|types?) of\b.*\b(?:can|able|capable)\b"
    r"|\b(?:i|we) (?:tell|say|share|give)\b"
    r"|\byou (?:even |actually )?(?:have|got|support|offer) (?:a |an |any )?(?:(?!in )\w+ )?"
    r"(?:memory|recall)\b(?! (?:of|about))"
    r"|^(?:can|could|do|does|are) (?:you|it|this \w+) (?:\w+ly |even |able to |capable of )*"
    rf"(?:{_RECALL}|remembering|store|save|keep track of)"
    rf"(?: (?:\w+ )?{_ANYTHING}| anything(?= at all))?(?: for me| at all| too)?$"
    rf"|^(?:can|could|do) you {_RECALL} (?:some\w+|every(?:one|body)|things|stuff)\b"
    r"(?! (?:about|on|i|we|that)\b)"
    rf"|^(?:can|could) you {_RECALL} (?!\w*(?:ss|us|is|es)$)\w+s$"
    r"|^why (?:can|do|will|did) not you\b|\b(?:have|get) access\b"
    r"|^how (?:well|reliably|accurately|good)\b"
)
_ASKS_FOR_CONTENT = (
    rf"\b(?:you|to) (?:\w+ ){{0,2}}{_RECALL}\b|^(?:remember|recall) (?!that\b|to\b|this\b)"
    r"|\b(?:know|have|got|hold|anything|everything|notes?|info|tell me) (?:\w+ ){0,2}"
    r"(?:about|on|regarding)"
    r" (?!you|this (?:app|tool)|the (?:app|tool)|memory|how\b)"
    rf"|\b(?:on file|on record|{_KEPT} (?:for|about|on))\b"
    r"|\b(?:in|from|check|search) (?:your|my|our) (?:\w+ )?(?:memory|notes)\b"
    r"|^what (?:is|do you have|have you got) in memory\b"
    r"|^am i \w+|^(?:which|what) .*\bdoes (?!your|the|this|it)\w+ (?:like|love|hate|prefer)\b"
    r"|^(?:(?:can|could|would|do) you )?"
    rf"(?:{_WH}|list|show|give|tell|read|pull|bring|find|look|get|know|any)\b"
    rf".*\b(?:(?:my|our) (?!{_PRODUCT}\b)|memories\b)"
    rf"|^{_WH}\b.* (?:do|am) i (?:like|love|hate|prefer|take|usually|normally|live|work|allergic)\b"
    r"|^(?:can|could|may) i (?:see|have|get|hear) (?:all )?(?:my|what)\b|^who (?:is|was) \w+$"
)
# A question about some definite thing that is not the assistant can only be answered from memory.
_QUESTION = (
    r"^(?:(?:can|could|would) you |are you able to |i (?:need|want|would like) (?:to know )?)?"
    rf"(?:{_WH}|list|tell|give|show|recap|any\w*|is|are|does|did"
    r"|got|look up|find|fetch|dig|summari[sz]e|name|go (?:through|over)"
    r"|(?:run|take|talk|fill|bring|update|brief) me"
    r"|(?:do|would) you (?:still |happen to )?(?:have|know))\b"
    r"|\b(?:i forg[eo]t|forgotten|blanking|slipped my mind"
    r"|i (?:can|do) not (?:remember|recall|think of))\b"
    r"|^i (?:need|want|am looking for|am after) (?:my|our|the)\b"
)
_DEFINITE = (
    r"\b(?:we|did|was|were|the|that|those|my|our|last|next|yesterday|upcoming|so far|any idea)\b"
    r"|\b(?:facts|notes|everything|anything|all|what) (?:do |that )?you (?:have|know)\b"
)
_MECHANISM = (
    r"\b(?:protect|secur|privat|encrypt|safe\b|eras|delet|wip|export|sync|backed up|train"
    r"|(?:memor\w+|facts?|notes?|data|they|it|things) (?:ever )?expire"
    r"|besides|apart from|other than|accura|reliab)"
    r"|\b(?:maximum|minimum|max|longest)\b.* (?:an?|per|you)\b"
    r"|\b(?:share|shared|sell|sold|send|sent)\b.* (?:with|to) (?!me|you)"
    r"|\b(?:make|get|teach|train|tell|ask|want) you (?:to )?(?:remember|forget|save|store)\b"
)
_ABOUT_THE_ASSISTANT = (
    rf"\b(?:{_PRODUCT}|your|yourself|app|assistant|bot|memory|best way|help|basics|difference)\b"
    r"|\byou (?:do|use|support|offer|handle|for|good|work"
    r"|able to(?! tell| give| show| list| find)|capable)\b|^(?:is|does) (?:this|it)\b"
    r"|\b(?:can|could|should) i\b"
)
# A question with none of these is about the world, even if it points at nothing definite.
_OF_THE_TOOL = (
    rf"\b(?:you|i|me|it|this|there|here|an?|how|{_RECALL}|{_KEPT}|{_ANYTHING}|memories|notes?"
    r"|works?|support\w*|availab\w+|possible|allowed|free|cost|new|mode|examples?)\b"
)
_NOT_A_TOPIC = (
    rf"\b(?:{_WH}|{_PRODUCT}|you|your|yourself|i|it|this(?! week| month| year)|that|is|are|do"
    r"|does|can|could|will|help|menu"
    r"|usage|tutorial|tour|manual|instructions|guide|docs|documentation|faq|started|start|examples"
    r"|me|us|hi|hello|hey|thanks|thank|bye|goodbye|yes|no|ok|okay|good|please|to)\b"
    r"|^\w+ (?:the|an?|my)\b"
)
_PERSONAL = (
    r"\b(?:(?:about|on|for|of) me|myself|personal\w*|who am i|(?:do|am) i|birthdays?|bdays?|born"
    r"|anniversar\w+|wedding|allerg\w+|favou?rites?|preferences?|likes|dislikes|hobb\w+|family|wife"
    r"|husband|partner|spouse|m[ou]m|mother|dad|father|parents?|sisters?|brothers?|sons?|daughters?"
    r"|kids?|child(?:ren)?|grand\w+|aunt|uncle|cousins?|niece|nephew|friends?|pets?|dogs?|cats?"
    r"|gifts?"
    r"|diet\w*|food|recipes?|restaurants?|coffee|tea|doctor|dentist|medications?|health|holidays?"
    r"|vacations?|travel|trips?|passport|home|car|contacts|phone|shoe|school|gym)\b"
)
_PROJECT = (
    r"\b(?:projects?|repo\w*|code\w*|we|our|team|decisions?|decided?|adrs?|tasks?|tickets?|bugs?"
    r"|issues?"
    r"|incidents?|outages?|findings?|lessons?|migrations?|schemas?|databases?|apis?|deploy\w*"
    r"|releases?|sprints?|roadmap|backlog|architecture|branch\w*|tests?|services?|servers?"
    r"|endpoints?"
    r"|modules?|refactor\w*|requirements|milestones?|follow ups?|blockers?|pipelines?|auth\w*)\b"
)


def guard_intent(text: str) -> Intent:
    """Where to send an utterance that a router took for a question about capabilities.

    `capability` leaves it there. `personal` and `project` name the memory that it asks for, and
    `ask` means that it is a request to recall, but the person must be asked which they mean.
    """
    if not is_recall_request(text):
        return "capability"
    said = " ".join(_spelt_out(text))
    personal, project = (re.search(each, said) is not None for each in (_PERSONAL, _PROJECT))
    if personal == project:
        return "personal" if not project and re.search(r"\bmy\b", said) else "ask"
    return "personal" if personal else "project"


def is_recall_request(text: str) -> bool:
    """Whether it asks for something remembered, as opposed to how remembering works."""
    said = _spelt_out(text)
    return any(map(_asks_to_recall, said)) or (len(said) == 1 and _is_topic(*said))


def _spelt_out(utterance: str) -> list[str]:
    """Its sentences in lower case, without contractions or courtesies."""
    text = utterance[:_LONGEST].casefold().replace("’", "'").replace("n't", " not")
    text = re.sub(r"^\W*\w+(?: \w+)?[,:] (?=wh|how|can|do|is|are)", "", text)
    text = text.replace("ca not", "can not").replace("wo not", "will not")
    text = re.sub(r"\b(what|who|when|where|how|that|it|there)'s", r"\1 is", text)
    text = re.sub(r"'(?:ve|d|re|ll|m)\b", lambda short: _CONTRACTED[short[0]], text)
    # Whose it is makes no difference here: "Ana's birthday" is as particular as "my birthday".
    text = re.sub(r"\b(?!let|people|someone|anyone)\w+'s\b", "my", text)
    text = text.replace("'s", "")
    split = (re.findall(r"\w+", each) for each in sentences(text.replace(";", "."), typed=True))
    spelt = (" ".join(_SPELT_OUT.get(word, word) for word in words) for words in split)
    return [bare for each in spelt if (bare := re.sub(_COURTESY, "", each))]


def _asks_to_recall(said: str) -> bool:
    opens_with_recall = re.match(rf"(?:(?:do|can|could) you )?(?:{_RECALL}|remind me) how\b", said)
    if re.search(_HOW_TO, said) and not opens_with_recall:
        return False
    if re.search(_PARTICULAR, said) and not said.startswith("will "):
        return True
    is_about_content = re.search(rf"\b(?:{_RECALL}|know) about (?!me\b)", said)
    if re.search(_IN_GENERAL, said) or (re.search(_MECHANISM, said) and not is_about_content):
        return False
    is_of_the_world = len(said.split()) > 2 and not re.search(_OF_THE_TOOL, said)
    is_definite = re.search(_QUESTION, said) and (
        is_of_the_world or re.search(f"{_DEFINITE}|{_PERSONAL}", said)
    )
    if is_definite and not re.search(_ABOUT_THE_ASSISTANT, said):
        return True
    return re.search(_ASKS_FOR_CONTENT, said) is not None


def _is_topic(said: str) -> bool:
    return len(said.split()) <= _LONGEST_TOPIC and not re.search(_NOT_A_TOPIC, said)
