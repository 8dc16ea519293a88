"""The sources that are no file, and when each was last refreshed."""

from ledger.mirror.scan.cache import Cache
from ledger.model.services import ServiceState
from ledger.store import Store
from ledger.store.reader import Reader, Stream


def live_services(reader: Reader) -> list[Stream]:
    return [each for each in reader.streams("service") if each.state.get("mirrored")]


def service_states(store: Store) -> dict[str, ServiceState]:
    """By uid. A refresh that changed nothing is not worth an event, so only the cache has it."""
    live = live_services(store.reader)
    refreshes = Cache.of_services(store.folder, store.reader.log).seen if live else {}
    states = {}
    for each in live:
        at, cursor = refreshes.get(each.uid, ("", None))
        states[each.uid] = ServiceState(each.state["name"], max(at, each.state["at"]), cursor)
    return states
