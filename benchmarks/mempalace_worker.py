"""Run by mempalace's own Python: one JSON request a line in, one reply a line out."""

import json
import os
import sys
import time

_BATCH = 256


def store(palace: str, texts: dict[str, str]) -> None:
    from mempalace.palace import get_collection  # type: ignore[import-not-found]

    drawers, names = get_collection(palace, create=True), list(texts)
    while batch := names[:_BATCH]:
        del names[:_BATCH]
        place = {"wing": "project", "room": "notes", "chunk_index": 0}
        drawers.upsert(
            ids=batch,
            documents=[texts[name] for name in batch],
            metadatas=[{**place, "source_file": name} for name in batch],
        )


def top_ten(palace: str, text: str, strategy: str) -> list[str]:
    from mempalace.searcher import search_memories  # type: ignore[import-not-found]

    # The arguments that its MCP search tool passes.
    reply = search_memories(
        text, palace, n_results=10, max_distance=1.5, candidate_strategy=strategy
    )
    if "error" in reply:
        raise RuntimeError(reply)
    return [hit["source_path"] for hit in reply["results"]]


def serve(palace: str) -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    for request in map(json.loads, sys.stdin):
        found: object = []
        if "add" in request:
            store(palace, request["add"])
        elif "clock" in request:
            found = time.process_time()
        else:
            found = top_ten(palace, request["ask"], request["strategy"])
        print(json.dumps(found), file=replies, flush=True)


if __name__ == "__main__":
    serve(os.environ["MEMPALACE_PALACE_PATH"])
