from pathlib import Path

import ledger_checks


def test_every_check_in_the_package_is_listed_as_a_plugin():
    folder = Path(ledger_checks.__file__).parent
    with_hooks = {
        path.relative_to(folder).parts[0].removesuffix(".py")
        for path in folder.rglob("*.py")
        if "@hookimpl" in path.read_text(encoding="utf-8")
    }
    assert with_hooks == set(ledger_checks.__plugin_package__)
