import json

import jsonschema
import orjson

from ledger.model.kinds import KINDS
from scripts.compile_queries import MODULE, compiled_module
from scripts.write_schema import FOLDER, generated


def test_the_schema_folder_is_what_the_code_generates():
    on_disk = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.iterdir()}

    assert on_disk == generated(), "run: python scripts/write_schema.py"


def test_the_compiled_queries_are_up_to_date():
    on_disk = MODULE.read_text(encoding="utf-8")

    assert on_disk == compiled_module(), "run: python scripts/compile_queries.py"


def test_real_output_fits_the_schemas(ledger):
    records = [ledger.add(kind, f"A {kind} about exports", id=f"{kind}-1") for kind in KINDS]
    ledger.set("task-1", "done")
    outputs = {
        "record": records,
        "hit": ledger.recall("exports").hits,
        "verdict": [ledger.check("Do the exports under task-1.")],
        "event": ledger.log().events,
        "import-report": [ledger.sync()],
    }

    for name, results in outputs.items():
        schema = json.loads((FOLDER / f"{name}.schema.json").read_text(encoding="utf-8"))
        assert results
        for result in results:
            jsonschema.validate(orjson.loads(orjson.dumps(result)), schema)
