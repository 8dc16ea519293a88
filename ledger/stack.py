"""The technologies that a repository's manifests declare, and those that a text names."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import orjson

# A technology, then other names for it and the packages that imply it.
from ledger.text.encoding import decode_loosely

_TECHNOLOGIES = """
    python python3 cpython|node nodejs node.js npm javascript|typescript|rust|golang|java jvm|kotlin
    ruby|php|dotnet csharp asp.net|elixir|swift|dart|scala|django|flask|fastapi|rails|laravel
    spring spring-boot springframework|react reactjs react-dom|vue vuejs|angular|svelte|flutter
    nextjs next.js|express expressjs|nestjs|electron|phoenix|tokio|celery|sidekiq|sqlalchemy|alembic
    prisma|pydantic|pandas|numpy|pytorch torch|tensorflow|pytest|jest|vitest|playwright|cypress
    webpack|vite|tailwind tailwindcss|graphql|grpc grpcio|protobuf|nginx|terraform|ansible|helm
    postgres postgresql pg psql psycopg psycopg2 psycopg2-binary asyncpg pgx npgsql postgrex postgis
    mysql mariadb mysql2 pymysql mysqlclient|sqlite sqlite3 better-sqlite3 rusqlite aiosqlite
    mongodb mongo mongoose pymongo|redis ioredis aioredis jedis valkey|memcached|clickhouse
    kafka kafkajs kafka-python confluent-kafka aiokafka|rabbitmq amqp amqplib pika|cassandra
    elasticsearch opensearch|dynamodb|docker dockerfile|kubernetes k8s kubectl kustomize
    aws boto3 aws-sdk|gcp google-cloud|azure|stripe
"""
# In a sentence these are ordinary words. As a tag or a dependency they are not.
_ONLY_AS_LABELS = {"go": "golang", "next": "nextjs", "js": "node", "ts": "typescript"}
_MANIFESTS = {
    "python": "pyproject.toml setup.py setup.cfg requirements*.txt requirements*.in pipfile",
    "node": "package.json",
    "typescript": "tsconfig.json",
    "rust": "cargo.toml",
    "golang": "go.mod",
    "ruby": "gemfile *.gemspec",
    "php": "composer.json",
    "java": "pom.xml build.gradle build.gradle.kts",
    "dotnet": "*.csproj *.fsproj",
    "elixir": "mix.exs",
    "dart": "pubspec.yaml",
    "swift": "package.swift",
    "scala": "build.sbt",
    "docker": "dockerfile compose*.yml compose*.yaml docker-compose*.yml docker-compose*.yaml",
    "kubernetes": "chart.yaml kustomization.yml kustomization.yaml",
    "terraform": "main.tf versions.tf provider.tf providers.tf",
}
_WORKSPACES = ("packages", "apps", "services", "crates", "src")
_NOT_OURS = ("node_modules", "vendor", "third_party", "venv", "examples", "docs", "target", "dist")
_NAME = r"[a-z][a-z0-9]*(?:[-_.][a-z0-9]+)*"
_PROSE = (
    r"(?m)(?:^|\s)(?:#|//).*|^[ \t]*(?:name|description|keywords|summary)\s*=.*|<description>.*"
)
_MOST_FOLDERS = 60
_LARGEST_MANIFEST = 200_000


def technology(label: str) -> str | None:
    """The usual name of the technology that a tag or a package stands for."""
    label = label.strip().lower()
    return _ONLY_AS_LABELS.get(label) or _names().get(label)


def names_of(name: str) -> list[str]:
    return [each for each, known in _names().items() if known == name and each.isalnum()]


def technologies_in(text: str) -> set[str]:
    words = re.findall(_NAME, text.lower())
    parts = {*words, *re.findall(r"[a-z0-9]+", " ".join(words))}
    return {_names()[part] for part in parts & _names().keys()}


def stack_of(root: Path) -> set[str]:
    """Read from the top folder, the folders in it, and those in `packages/` and its kin."""
    stack: set[str] = set()
    for kind, path in _manifests(root):
        text = _text_of(path)
        declared = _dependencies(text) if path.suffix == ".json" else None
        if declared is None:
            stack |= technologies_in(re.sub(_PROSE, "", text))
        else:
            parts = (part for name in declared for part in name.lstrip("@").split("/"))
            stack.update(filter(None, map(technology, parts)))
        stack.add(kind)
    return stack


def stack_to_keep(root: Path, tags: Iterable[str]) -> list[str]:
    """For a lesson that leaves its project, unless its tags say what it is about."""
    # Projects with nothing else in common are built with Docker.
    return [] if any(map(technology, tags)) else sorted(stack_of(root) - {"docker"})


@cache
def _names() -> dict[str, str]:
    groups = [each.split() for each in re.split(r"[|\n]", _TECHNOLOGIES)]
    return {name: group[0] for group in groups for name in group}


def _manifests(root: Path) -> Iterator[tuple[str, Path]]:
    kinds = {name: kind for kind, names in _MANIFESTS.items() for name in names.split()}
    ends = [(*name.split("*"), kind) for name, kind in kinds.items() if "*" in name]
    near = _folders_in(root)
    inner = [each for folder in near if folder.name in _WORKSPACES for each in _folders_in(folder)]
    for folder in [root, *near, *inner][:_MOST_FOLDERS]:
        for entry in _entries(folder):
            name = entry.name.lower()
            kind = kinds.get(name) or next(
                (
                    kind
                    for head, tail, kind in ends
                    if name.endswith(tail) and name.startswith(head)
                ),
                None,
            )
            # A link could lead out of the repository.
            if kind and entry.is_file(follow_symlinks=False):
                yield kind, Path(entry.path)


def _folders_in(folder: Path) -> list[Path]:
    inside = (each for each in _entries(folder) if each.is_dir(follow_symlinks=False))
    return sorted(Path(e.path) for e in inside if e.name[0] != "." and e.name not in _NOT_OURS)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []  # Someone else's folder, such as a container's volume.


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(_LARGEST_MANIFEST)
    except OSError:
        return ""  # Its name still tells the language.
    return decode_loosely(data)


def _dependencies(text: str) -> list[str] | None:
    """None for broken JSON, which is then read as words."""
    try:
        manifest = orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
    tables = manifest.items() if isinstance(manifest, dict) else ()
    return [
        name
        for key, table in tables
        if isinstance(table, dict) and re.search("ependencies|^require", key)
        for name in table
    ]
