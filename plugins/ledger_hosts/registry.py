"""The hosts that plugins register, the built-in ones among them."""

import sys
from functools import cache

from ledger import Host, InvalidInput
from ledger.plugins import HOSTS, Plugins, entry_points


def all_hosts() -> list[Host]:
    return list(_registered(tuple(sys.path))[0].values())


def find_host(name: str) -> Host | None:
    """A plugin that is named for the host is tried first, so that a hook loads only that one."""
    likely, search_path = f"hosts.{name.replace('-', '_')}", tuple(sys.path)
    others = tuple(each.name for each in entry_points() if each.name != likely)
    return _registered(search_path, others)[0].get(name) or _registered(search_path)[0].get(name)


def host_named(name: str) -> Host:
    if host := find_host(name):
        return host
    hosts, problems = _registered(tuple(sys.path))
    advice = [f"Use one of: {', '.join(sorted(hosts))}.", *(f"({each})" for each in problems)]
    raise InvalidInput(f"{name!r} is not a host.", " ".join(advice))


@cache
def _registered(
    search_path: tuple[str, ...], left_out: tuple[str, ...] = ()
) -> tuple[dict[str, Host], list[str]]:
    """By name, with what failed to load. The first to claim a name has it."""
    plugins, hosts = Plugins(disabled=left_out), dict[str, Host]()
    problems = plugins.problems(HOSTS)
    for offered in plugins.collect(HOSTS, "register_hosts", problems):
        for host in offered if isinstance(offered, list | tuple) else [offered]:
            if isinstance(host, Host) and hasattr(host, "name"):
                hosts.setdefault(host.name, host)
            else:
                problems.append(f"register_hosts gave {host!r}, which is no Host with a name")
    return hosts, problems
