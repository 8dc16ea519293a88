"""The hosts that plugins register, the built-in ones among them."""

import sys
from functools import cache

from ledger import Host, InvalidInput
from ledger.plugins import HOSTS, Plugins


def all_hosts() -> list[Host]:
    return list(_registered(tuple(sys.path))[0].values())


def host_named(name: str) -> Host:
    hosts, problems = _registered(tuple(sys.path))
    if name not in hosts:
        advice = [f"Use one of: {', '.join(sorted(hosts))}.", *(f"({each})" for each in problems)]
        raise InvalidInput(f"{name!r} is not a host.", " ".join(advice))
    return hosts[name]


@cache
def _registered(search_path: tuple[str, ...]) -> tuple[dict[str, Host], list[str]]:
    """By name, with what failed to load. The first to claim a name has it."""
    plugins, hosts = Plugins(), dict[str, Host]()
    problems = plugins.problems(HOSTS)
    for offered in plugins.collect(HOSTS, "register_hosts", problems):
        for host in offered if isinstance(offered, list | tuple) else [offered]:
            if isinstance(host, Host) and getattr(host, "name", ""):
                hosts.setdefault(host.name, host)
            else:
                problems.append(f"register_hosts gave {host!r}, which is no Host with a name")
    return hosts, problems
