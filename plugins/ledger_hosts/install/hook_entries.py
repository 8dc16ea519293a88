"""The ledger's entries in the text of a host's hooks file. The person's own are not touched."""

from ledger import Host, Launch
from ledger_hosts.install.inspection import command_in_source, our_hooks
from ledger_hosts.install.json_document import JsonDocument
from ledger_hosts.loose_json import Json


def with_hooks(text: str, host: Host, launch: Launch | None) -> str:
    """Without `launch` they are taken out."""
    document = JsonDocument(text)
    unchanged = document.text
    wanted = {event: host.hook_entry(event, launch) for event in host.events} if launch else {}
    _remove(document, host, other_than=wanted)
    for key, value in host.hooks_preamble.items() if launch else ():
        if document.get(key) is None:
            document.put((key,), value)
    present = {each.event for each in our_hooks(document.get(), host)}
    for event in (each for each in wanted if each not in present):
        _add(document, event, wanted[event])
    if document.text == unchanged:
        return text
    if document.get() == host.hooks_preamble:
        for key in host.hooks_preamble:
            document.remove(key)
    return document.text


def with_plugin(text: str, host: Host, launch: Launch | None) -> str:
    """For a host that loads code, where the whole file is ours or another's."""
    if text.strip() and not command_in_source(text, host):
        if launch:
            raise ValueError("it is not the ledger's plugin")
        return text
    return (host.plugin_source(launch) or "") if launch else ""


def _remove(document: JsonDocument, host: Host, other_than: dict[str, Json]) -> None:
    """One that is already right stays in its place, by which Codex remembers its trust."""
    keep, stale = dict(other_than), []
    for hook in our_hooks(document.get(), host):
        if keep.get(hook.event) == hook.alone:
            del keep[hook.event]
        else:
            stale.append(hook)
    for hook in reversed(stale):
        place = ("hooks", hook.event, hook.position)
        if hook.inner_position is None or len(document.get(*place, "hooks")) == 1:
            document.remove(*place)
        else:
            document.remove(*place, "hooks", hook.inner_position)
        document.prune("hooks", hook.event)
    if stale:
        document.prune("hooks")


def _add(document: JsonDocument, event: str, item: Json) -> None:
    if document.container(dict, "hooks") is None:
        document.put(("hooks",), {event: [item]})
    elif (items := document.container(list, "hooks", event)) is None:
        document.put(("hooks", event), [item])
    else:
        document.put(("hooks", event, len(items)), item)
