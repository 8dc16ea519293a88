"""What the agent and the person are told, and how it is made to fit a host."""

from ledger import Call, Host
from ledger.model.framing import CLOSE, OPEN, one_line
from ledger_hosts.loose_json import Json

_CUT = "Cut to fit this host: {} more lines. `ledger recall WORDS` and `ledger show ID` have them."
_MORE = "and {} more; see `ledger list --tag captured` and `ledger why`"
_MESSAGES_SHOWN, _MESSAGE_LENGTH = 6, 300


class Reply:
    """Filled in as the work goes on, so that what is there can be sent when time runs out."""

    def __init__(self) -> None:
        self.context: list[str] = []
        """For the agent."""
        self.held = False
        self.messages: list[str] = []
        """For the person, one line each."""

    def fail(self, cause: str) -> None:
        from ledger.model.redaction import redact

        line = f"memory is unavailable: {one_line(redact(cause), 400)}"
        self.messages.insert(0, line)  # Only the first few are shown.
        self.context.append(f"{OPEN}\nProject {line}\n{CLOSE}")

    def for_person(self) -> str:
        lines = [one_line(each, _MESSAGE_LENGTH) for each in dict.fromkeys(self.messages)]
        if len(lines) > _MESSAGES_SHOWN:
            lines[_MESSAGES_SHOWN:] = [_MORE.format(len(lines) - _MESSAGES_SHOWN)]
        return "\n".join(f"Recall Ledger: {line}" for line in lines)

    def output(self, host: Host, call: Call | None, payload: Json) -> Json:
        """In the host's own shape. Without a call, there is only the person to tell."""
        output = host.tell(self.for_person()) if self.messages else {}
        context = _fitted("\n".join(filter(None, self.context)), host)
        if call and context and (self.held or call.can_inform):
            decision = host.decide(call, payload, context, self.held)
            return output | decision if host.tells_beside_context else decision
        return output


def _fitted(context: str, host: Host) -> str:
    """The ledger's budget counts characters, and a host may count something else."""
    if host.size(context) <= host.context_limit:
        return context
    lines, kept = context.split("\n"), list[str]()
    room = host.context_limit - 2 * len(_CUT)
    for line in lines:
        room -= host.size(line) + 1
        if room < 0:
            break
        kept.append(line)
    reopened = [OPEN] if kept.count(OPEN) == kept.count(CLOSE) else []
    return "\n".join([*kept, *reopened, _CUT.format(len(lines) - len(kept)), CLOSE])
