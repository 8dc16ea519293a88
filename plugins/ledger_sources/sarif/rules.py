"""Which rule a result is of, and the level that the run gave that rule."""

from collections.abc import Iterator
from typing import Literal

from ledger_sources.sarif.nodes import Node, at, node, nodes, number, text

_LEVELS = ("error", "warning", "note", "none")


class Component:
    """The driver, or one extension."""

    def __init__(self, raw: Node, subject: str) -> None:
        self.raw = raw
        self.rules = nodes(raw, f"{subject}s")
        self.by_id = {text(rule, "id"): rule for rule in self.rules}
        self.by_guid = {text(rule, "guid").lower(): rule for rule in self.rules}


class Rules:
    """A tool's notifications are described and overridden just as its rules are."""

    def __init__(self, run: Node, subject: Literal["rule", "notification"] = "rule") -> None:
        tool = node(run, "tool")
        self._driver = Component(node(tool, "driver"), subject)
        self._extensions = [Component(each, subject) for each in nodes(tool, "extensions")]
        self._stated = [
            nodes(each, f"{subject}ConfigurationOverrides") for each in nodes(run, "invocations")
        ]
        self._overrides = [*map(self._levels_in, self._stated)]

    def switched_off(self) -> list[str]:
        """The ids of those that no invocation checked. A default says nothing of this run."""
        off = [
            {
                self.of({"rule": node(each, "descriptor")})[0]
                for each in overrides
                if node(each, "configuration").get("enabled") is False
            }
            for overrides in self._stated
        ]
        return sorted(set.intersection(*off) - {""}) if off else []

    def of(self, result: Node) -> tuple[str, Node]:
        """The id as the result gives it, which may go further down than its rule's."""
        reference = dict(node(result, "rule"))
        if text(result, "ruleId"):
            reference["id"] = result["ruleId"]
        if number(result, "ruleIndex") is not None:
            reference["index"] = result["ruleIndex"]
        rule = self._find(reference)
        return text(reference, "id") or text(rule, "id"), rule

    def level(self, result: Node, rule_id: str, rule: Node) -> str:
        """Sections 3.27.9 and 3.27.10 of the specification. Empty where nothing states one."""
        if stated := text(result, "level"):
            return stated
        if text(result, "kind") not in ("", "fail"):
            return "none"
        index = number(node(result, "provenance"), "invocationIndex")
        overrides = self._overrides if index is None else self._overrides[index : index + 1]
        for name in (*_lineage(rule_id), id(rule)):
            # If it does not say which invocation found it, the most severe counts.
            if levels := [each[name] for each in overrides if name in each]:
                return min(levels, key=_LEVELS.index)
        return text(rule, "defaultConfiguration", "level")

    def message(self, result: Node, rule: Node) -> str:
        """The text that the result's message refers to by id."""
        name, own = text(result, "message", "id"), self._component(node(result, "rule"))
        return text(rule, "messageStrings", name, "text") or text(
            (own or self._driver).raw, "globalMessageStrings", name, "text"
        )

    def _find(self, reference: Node) -> Node:
        own = self._component(reference)
        components = [own] if own else [self._driver, *self._extensions]
        names, guid = list(_lineage(text(reference, "id"))), text(reference, "guid").lower()
        indexed = at(components[0].rules, number(reference, "index"))
        if indexed and (not names or text(indexed, "id") in names):
            return indexed
        found = (
            *(each.by_guid.get(guid) for each in components if guid),
            *(each.by_id.get(name) for name in names for each in components),
        )
        return next(filter(None, found), indexed)

    def _component(self, reference: Node) -> Component | None:
        named = node(reference, "toolComponent")
        if (index := number(named, "index")) is not None:
            return next(iter(self._extensions[index:]), None)
        key = "guid" if "guid" in named else "name"
        wanted, every = text(named, key), (self._driver, *self._extensions)
        return next((each for each in every if wanted and text(each.raw, key) == wanted), None)

    def _levels_in(self, overrides: list[Node]) -> dict[str | int, str]:
        """By the id that an override names, or by the rule itself if it means the whole rule."""
        levels: dict[str | int, str] = {}
        for override in overrides:
            reference = node(override, "descriptor")
            name, rule = text(reference, "id"), self._find(reference)
            if (level := text(override, "configuration", "level").lower()) in _LEVELS:
                levels[id(rule) if rule and name in ("", text(rule, "id")) else name] = level
        return levels


def _lineage(rule_id: str) -> Iterator[str]:
    """`a/b/c`, `a/b` and `a`."""
    while rule_id:
        yield rule_id
        rule_id = rule_id.rpartition("/")[0]
