"""Where a result is. A path stays absolute if the report makes it so: the ledger knows the root."""

import posixpath
import re
from urllib.parse import unquote

from ledger.model.redaction import encodable
from ledger_sources.sarif.nodes import Node, at, node, nodes, number, text

_FILE_SCHEME = re.compile(r"file:(?://(?:localhost)?)?(?:/(?=[A-Za-z](?::|%3A)))?", re.I)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


class Locations:
    def __init__(self, run: Node) -> None:
        self.artifacts = nodes(run, "artifacts")
        self._bases = node(run, "originalUriBaseIds")
        working = [node(each, "workingDirectory") for each in nodes(run, "invocations")]
        stated = (self.path(node(each)) for each in (*self._bases.values(), *working))
        self.roots = sorted({f"{each}/" for each in stated if _ABSOLUTE.match(each)} - {"//"})

    def of(self, result: Node) -> tuple[str, Node]:
        """The path and region of its first location that has a file."""
        places = map(self.place, nodes(result, "locations"))
        found = next((each for each in places if each[0]), None)
        region = node(at(nodes(result, "locations"), 0), "physicalLocation", "region")
        return found or (self.path(node(result, "analysisTarget")), region)

    def place(self, location: Node) -> tuple[str, Node]:
        physical = node(location, "physicalLocation")
        return self.path(node(physical, "artifactLocation")), node(physical, "region")

    def path(self, artifact: Node) -> str:
        if not text(artifact, "uri") and (index := number(artifact, "index")) is not None:
            artifact = node(at(self.artifacts, index), "location")
        path, base, seen = _local(text(artifact, "uri")), text(artifact, "uriBaseId"), set()
        while path and base not in seen and not (_ABSOLUTE.match(path) or "://" in path):
            seen.add(base)
            parent = node(self._bases, base)
            # A scan of an image has the base `/`, and a checkout on another server a URL.
            if (above := _local(text(parent, "uri"))) != "/" and "://" not in above:
                path = posixpath.join(above, path)
            base = text(parent, "uriBaseId")
        return posixpath.normpath(path) if path and "://" not in path else path


def logical_place(result: Node) -> str:
    logical = at(nodes(at(nodes(result, "locations"), 0), "logicalLocations"), 0)
    return text(logical, "fullyQualifiedName") or text(logical, "name")


def _local(uri: str) -> str:
    scheme = _FILE_SCHEME.match(uri)
    return encodable(unquote(uri[scheme.end() :] if scheme else uri)).replace("\\", "/")
