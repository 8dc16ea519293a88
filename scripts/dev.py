"""Sets up `.venv` as needed, then runs a task in it. Needs only Python 3.11 or later.

python scripts/dev.py demo [OPTION]...    play the demo
python scripts/dev.py test [OPTION]...    run pytest
python scripts/dev.py lint                run ruff, mypy and import-linter
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")

# task -> (extra to install, commands; the last one is given the options)
TASKS = {
    "demo": ("ui", [[PYTHON, "-m", "ledger", "demo"]]),
    "test": ("dev", [[PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4"]]),
    "lint": (
        "dev",
        [
            [PYTHON, "-m", "ruff", "check"],
            [PYTHON, "-m", "ruff", "format", "--check"],
            [PYTHON, "-m", "mypy"],
            [str(SCRIPTS / "lint-imports")],
        ],
    ),
}


def run(command: list[str]) -> None:
    if code := subprocess.run(command, cwd=ROOT, check=False).returncode:
        sys.exit(code)


def install(extra: str) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed-{extra}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {VENV} ...", flush=True)
    if not any(SCRIPTS.glob("pip*")):
        venv.create(VENV, with_pip=True)
    run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]"])
    stamp.write_text(wanted)


def main(arguments: list[str]) -> None:
    if not arguments or arguments[0] not in TASKS:
        sys.exit(__doc__)
    extra, (*first, last) = TASKS[arguments[0]]
    install(extra)
    for command in (*first, [*last, *arguments[1:]]):
        run(command)


if __name__ == "__main__":
    main(sys.argv[1:])
