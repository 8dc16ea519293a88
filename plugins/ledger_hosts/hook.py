"""`ledger hook HOST`: whatever happens, it ends in time with exit code 0 and valid output."""

import os
import sys
import threading
import time
from contextlib import suppress

import orjson

from ledger import Call, Host
from ledger.errors import InvalidInput, LedgerError, NotInitialised
from ledger.location import SETTINGS_FOLDER, Location, locate
from ledger.model.framing import CLOSE, OPEN
from ledger_hosts.loose_json import Json, parse_object, text_at
from ledger_hosts.registry import host_named
from ledger_hosts.replies import Reply

DEADLINE_SECONDS = 15.0
_LARGEST_INPUT = 32_000_000


def main(arguments: list[str]) -> int:
    exchange = Exchange(arguments)
    # Text before the JSON would void a hold, so whatever a plugin prints goes to stderr.
    try:
        output = os.dup(1)
        os.dup2(2, 1)
    except OSError:
        output = 1
    sending = threading.Lock()

    def give_up() -> None:
        if sending.acquire(blocking=False):
            try:
                exchange.reply.fail(f"it gave no answer within {exchange.seconds:g} s.")
                _send(output, exchange.output())
            finally:
                os._exit(0)

    timer = threading.Timer(exchange.seconds, give_up)
    timer.daemon = True
    timer.start()
    exchange.hear(_read_input())
    sending.acquire()
    timer.cancel()
    _send(output, exchange.output())
    timer.join()
    return 0


class Exchange:
    """One call from a host, and the reply to it."""

    def __init__(self, arguments: list[str]) -> None:
        self.reply = Reply()
        self.seconds = DEADLINE_SECONDS
        self._started = time.monotonic()
        self._host_name = ""
        self._is_projects = False
        self._event = ""
        self._host: Host | None = None
        self._call: Call | None = None
        self._payload: Json = {}
        self._ignored = self._parse(arguments)

    def hear(self, data: bytes) -> None:
        try:
            self._host = host_named(self._host_name)
            self._hear(self._host, data)
        except NotInitialised as error:
            if not os.environ.get("LEDGER_URL"):
                self.reply.fail(str(error))
        except (LedgerError, OSError) as error:
            self.reply.fail(str(error))
        except BaseException as error:
            self.reply.fail(f"unexpected {type(error).__name__}: {error}. This is a bug.")
            if os.environ.get("LEDGER_DEBUG"):
                sys.excepthook(type(error), error, error.__traceback__)

    def output(self) -> bytes:
        host = self._host
        try:
            answer = self._answer()
        except Exception as error:
            answer = {"systemMessage": f"Recall Ledger: the plugin for this host failed: {error!r}"}
        try:
            return orjson.dumps(answer) if answer or (host and host.needs_output) else b""
        except orjson.JSONEncodeError:
            import json  # It escapes what orjson refuses, such as a file name that is not UTF-8.

            return json.dumps(answer).encode()

    def _answer(self) -> Json:
        if self._host:
            return self.reply.output(self._host, self._call, self._payload)
        return {"systemMessage": self.reply.for_person()}

    def _parse(self, arguments: list[str]) -> list[str]:
        """Returns what it does not understand: a newer release's flag must not stop the checks."""
        ignored = []
        words = iter(part for argument in arguments for part in argument.split("=", 1))
        for word in words:
            if word == "--scope":
                self._is_projects = next(words, "") == "project"
            elif word == "--event":
                self._event = next(words, "")
            elif word == "--deadline":
                given = next(words, "")
                if given.isascii() and given.isdigit() and len(given) < 4 and int(given):
                    self.seconds = int(given)
                else:
                    ignored += [word, given]
            elif not (self._host_name or word.startswith("-")):
                self._host_name = word
            elif word != "--json":
                ignored.append(word)
        return ignored

    def _hear(self, host: Host, data: bytes) -> None:
        payload = parse_object(data) if len(data) <= _LARGEST_INPUT else None
        if payload and (caller := host.other_caller(payload, os.environ)):
            self._stand_aside(host_named(caller), payload)
            return
        call = host.read(payload, self._event) if payload else None
        if payload is not None and call is None:
            return
        location = _project(call.folder if call else "", host)
        if location is None or (self._is_projects and _runs_for_user(host)):
            return
        if not _has_store(location):
            if call and call.occasion == "start" and location.config_file.is_file():
                self.reply.messages.append("this checkout has no ledger yet. Run `ledger init`.")
            return
        if self._ignored:
            self.reply.messages.append(f"the hook ignored: {' '.join(self._ignored)}")
        if not (call and payload):
            raise InvalidInput(
                f"the hook's input is not a JSON object of up to {_LARGEST_INPUT:,} bytes."
            )
        self._call, self._payload = call, payload

        if call.occasion == "remark" or call.follows_remark:
            from ledger_hosts import remarks

            if call.occasion == "remark":
                remarks.keep(location.store, call.session, call.text)
                return
            call.text = remarks.take(location.store, call.session)

        from ledger_hosts.occasions import respond

        respond(host, call, location, self.reply, self._started + self.seconds)

    def _stand_aside(self, caller: Host, payload: Json) -> None:
        """`caller` would drop the answer. Where it has no hooks of its own, its agent is told."""
        from ledger_hosts.install.inspection import has_working_hooks

        self._host = caller
        if text_at(payload, "hook_event_name").lower() != "sessionstart":
            return
        location = _project(text_at(payload, "cwd"), caller)
        if not (location and _has_store(location)):
            return
        if not any(has_working_hooks(caller, each) for each in (None, location.root)):
            self._call = Call("start")
            self.reply.context.append(
                f"{OPEN}\nThis project has a memory, but nothing is recalled or checked in "
                f"{caller.title} until the user runs `ledger install {caller.name}`.\n{CLOSE}"
            )


def _project(folder: str, host: Host) -> Location | None:
    """Where the agent is, or else where it began: it may have left the project with a `cd`."""
    given = (folder, os.environ.get(host.project_variable, ""))
    first = None
    for each in [each for each in given if os.path.isdir(each)] or ["."]:  # noqa: PTH112 - never raises
        with suppress(InvalidInput, FileNotFoundError):
            location = locate(each)
            if _has_store(location):
                return location
            first = first or location
    return first


def _has_store(location: Location) -> bool:
    if os.environ.get("LEDGER_URL"):
        return True
    if location.store.is_dir() and any(location.store.iterdir()):
        return True
    if not (location.root / SETTINGS_FOLDER).is_dir():
        return False
    from ledger import Ledger

    # A fresh clone that shares builds its ledger now.
    with Ledger.open(location.root, create=False) as ledger:
        return ledger.exists


def _runs_for_user(host: Host) -> bool:
    """With hooks at both levels the host runs both, and the agent would hear everything twice."""
    from ledger_hosts.install.inspection import has_working_hooks

    return has_working_hooks(host, None)


def _read_input() -> bytes:
    chunks, size = [], 0
    with suppress(OSError):  # A closed input is reported as an empty one.
        while chunk := os.read(0, 1 << 20):
            size += len(chunk)
            if size - len(chunk) <= _LARGEST_INPUT:
                chunks.append(chunk)
    return b"".join(chunks)


def _send(descriptor: int, data: bytes) -> None:
    with suppress(OSError):  # The host has gone, so there is nobody to tell.
        while data:
            data = data[os.write(descriptor, data) :]
