"""The one command. With no name it runs quality, relevance and speed."""

import argparse
import pkgutil
import runpy
import sys
from pathlib import Path

from benchmarks import peers

_FOLDER = Path(__file__).parent


def _names() -> list[str]:
    """The modules that can be run."""
    return [
        module.name
        for module in pkgutil.iter_modules([str(_FOLDER)])
        if not module.name.startswith("_")
        and "\ndef main(" in (_FOLDER / f"{module.name}.py").read_text(encoding="utf-8")
    ]


def _run_all() -> None:
    from benchmarks import quality, relevance, speed

    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="Other options go to `speed`. `python -m benchmarks NAME --help` describes one "
        f"benchmark: {', '.join(_names())}.",
    )
    parser.add_argument("--links", required=True, help="a folder of link sets")
    parser.add_argument("--locomo", help="a folder of LoCoMo conversations")
    peers.add_arguments(parser)
    given, for_speed = parser.parse_known_args()

    def options(*names: str) -> list[str]:
        return [f"--{name}={value}" for name in names if (value := getattr(given, name))]

    quality.main(options("links", "locomo", "mempalace", "model"))
    relevance.main(options("links"))
    speed.main([*options("links", "mempalace", "model"), *for_speed])


if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1] in _names():
        runpy.run_module(f"benchmarks.{sys.argv.pop(1)}", run_name="__main__", alter_sys=True)
    else:
        _run_all()
