"""findings: claim, ack, nack, extend, retry, status, consume, export, waive-scan, remove-group."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import orjson
import typer

from ledger.cli.display import flat, record_line, show_degraded
from ledger.errors import InvalidInput
from ledger.files import write_atomically
from ledger.queue.findings import Claim
from ledger.queue.leases import Receipt
from ledger.queue.settings import CLAIM_SECONDS, DEFAULT_GROUP, WORKER_SECONDS
from ledger.queue.status import QueueStatus
from ledger.queue.worker import Consumed
from ledger.terminal import (
    FINDINGS,
    JsonFlag,
    emit,
    examples,
    opened,
    print_json,
    say,
    styled,
    warn,
)

Token = Annotated[str, typer.Argument(metavar="TOKEN", help="From `findings claim`.")]
Group = Annotated[str, typer.Option(help="Each group gets every open finding.")]
Lease = Annotated[float, typer.Option(metavar="SECONDS", help="How long a claim lasts.")]

_PARKED_SHOWN = 10
_UNITS = ((86_400, "d"), (3600, "h"), (60, "min"), (1, "s"))


def claim(
    group: Group = DEFAULT_GROUP, lease: Lease = CLAIM_SECONDS, as_json: JsonFlag = False
) -> None:
    """Lease the most severe finding that the group has not had."""
    with opened() as ledger:
        emit(ledger.findings.claim(group, lease), as_json, _show_claim)


def ack(token: Token, as_json: JsonFlag = False) -> None:
    """Say that a finding was delivered. It stays open until it is resolved or dismissed."""
    with opened() as ledger:
        emit(ledger.findings.ack(token), as_json, _show_receipt)


def nack(token: Token, as_json: JsonFlag = False) -> None:
    """Say that a delivery failed. It comes again later, or is parked."""
    with opened() as ledger:
        emit(ledger.findings.nack(token), as_json, _show_receipt)


def extend(token: Token, lease: Lease = CLAIM_SECONDS, as_json: JsonFlag = False) -> None:
    """Keep a claim for longer, counted from now."""
    with opened() as ledger:
        emit(ledger.findings.extend(token, lease), as_json, _show_receipt)


def retry(
    id: Annotated[str | None, typer.Argument(help="The default is all that are parked.")] = None,
    group: Annotated[str | None, typer.Option(help="The default is every group.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Put parked deliveries back in the queue."""
    with opened() as ledger:
        receipts = ledger.findings.retry(id, group)
    said = f"{len(receipts):,} put back in the queue." if receipts else "Nothing is parked."
    emit({"retried": receipts, "total": len(receipts)}, as_json, lambda _: say(said))


def remove_group(group: Annotated[str, typer.Argument()], as_json: JsonFlag = False) -> None:
    """Forget a group that no longer consumes. The findings stay open."""
    with opened() as ledger:
        ledger.findings.remove_group(group)
    emit({"removed": group}, as_json, lambda _: say(f"Removed the group {group}."))


def status(
    fail_on: Annotated[
        str | None,
        typer.Option(metavar="SEVERITY", help="Exit 1 if one this severe, or worse, is open."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what is open, and each group's depth, oldest age and parked deliveries."""
    with opened() as ledger:
        result = ledger.findings.status(fail_on)
    emit(result, as_json, _show_status, failed=bool(result.failures))


def waive_scan(
    tool: Annotated[str, typer.Argument(help="As `findings status` names it.")],
    as_json: JsonFlag = False,
) -> None:
    """Let `status --fail-on` pass in spite of a failed scan that will not be run again."""
    with opened() as ledger:
        waived = ledger.findings.waive_scan(tool)
    said = f"{len(waived):,} failed scan(s) of {flat(tool)} no longer count."
    emit({"waived": waived, "total": len(waived)}, as_json, lambda _: say(said))


def consume(
    group: Group = DEFAULT_GROUP,
    command: Annotated[
        str | None,
        typer.Option("--exec", metavar="COMMAND", help="Gets the finding as JSON on stdin."),
    ] = None,
    webhook: Annotated[
        str | None, typer.Option(metavar="URL", help="Signed with LEDGER_WEBHOOK_SECRET.")
    ] = None,
    handler: Annotated[
        str | None, typer.Option(metavar="NAME=TARGET", help="A plugin's handler.")
    ] = None,
    drain: Annotated[bool, typer.Option("--drain", help="Stop when none is left.")] = False,
    lease: Lease = WORKER_SECONDS,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For each call of the handler.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Deliver findings to a handler. Ctrl-C lets the current one finish."""
    name, _, target = (handler or "").partition("=")
    given = [("command", command), ("webhook", webhook), (name, target if handler else None)]
    chosen = [(name, target) for name, target in given if target is not None]
    if len(chosen) != 1:
        raise InvalidInput("Give exactly one of --exec, --webhook and --handler.")
    with opened() as ledger, _stopped_by_signals() as stop:
        deliver = ledger.findings.handler(*chosen[0], timeout)
        result = ledger.findings.consume(
            deliver, group, drain=drain, lease=lease, timeout=timeout, stop=stop, warn=warn
        )
        groups = ledger.findings.status().groups if drain else []
    earlier = sum(each.parked for each in groups if each.group == group) - result.parked
    if earlier > 0:
        warn(f"{earlier:,} parked earlier, and not sent: see `ledger findings retry`.")
    emit(result, as_json, _show_consumed, failed=drain and result.parked > 0)


def export(
    file: Annotated[str, typer.Argument(help="Where to write it, or - for stdout.")] = "-",
    dismissed: Annotated[
        bool, typer.Option("--dismissed", help="Those too, as suppressed. Not for GitHub.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write the open findings as SARIF 2.1, in the form that GitHub code scanning takes."""
    with opened() as ledger:
        log = ledger.findings.sarif(dismissed=dismissed)
    if file == "-":
        print_json(log)
        return
    write_atomically(Path(file), orjson.dumps(log, option=orjson.OPT_INDENT_2) + b"\n")
    total = sum(len(run["results"]) for run in log["runs"])
    said = f"Wrote {total:,} finding(s) to {flat(file)}."
    emit({"path": file, "total": total}, as_json, lambda _: say(said))


@contextmanager
def _stopped_by_signals() -> Iterator[threading.Event]:
    """The first asks for a stop, and the second does not wait."""
    stop = threading.Event()

    def on_signal(number: int, frame: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    earlier = {each: signal.signal(each, on_signal) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _show_claim(got: Claim) -> None:
    if got.finding is None:
        say(f"No finding is ready for the group {got.group}.")
        return
    say(record_line(got.finding))
    say(f"Token {got.token}, attempt {got.attempt}, until {_clock(got.expires_at)}.")


def _show_receipt(receipt: Receipt) -> None:
    until = f" until {_clock(receipt.until)}" if receipt.until else ""
    say(styled(receipt.id, bold=True), f"{receipt.state}{until} (group {receipt.group}).")


def _show_consumed(result: Consumed) -> None:
    lost = f", {result.lost:,} not recorded" if result.lost else ""
    say(
        f"{result.delivered:,} delivered, {result.failed:,} failed attempt(s),",
        f"{result.parked:,} parked{lost}.",
    )


def _show_status(result: QueueStatus) -> None:
    counts = ", ".join(f"{count:,} {name}" for name, count in result.by_severity.items() if count)
    say(styled(f"{result.open:,} open", bold=True), counts and f"({counts})")
    for count, what in ((result.candidates, "candidate(s)"), (result.inbox, "in the inbox")):
        if count:
            say(f"{count:,} {what}")
    for each in result.groups:
        age = each.oldest_age_seconds
        oldest = "" if age is None else f", oldest {_duration(age)}"
        backlog = f"depth {each.depth:,} ({each.leased:,} leased), {each.parked:,} parked{oldest}"
        say(styled(f"{each.group}:", bold=True), backlog)
        for stuck in each.parked_findings[:_PARKED_SHOWN]:
            say(styled(f"  {stuck.id} parked ({stuck.failure})", "red"), flat(stuck.title))
        if each.parked > _PARKED_SHOWN:
            say(f"  and {each.parked - _PARKED_SHOWN:,} more, which --json lists")
    show_degraded(result.degraded)
    if not result.failures:
        for scan in result.failed_scans:
            say(styled("failed scan:", "red"), flat(f"{scan.tool}, in {scan.path}"))
        for path in result.unreadable_reports:
            say(styled("unreadable report:", "red"), flat(path))
    for failure in result.failures:
        say(styled("fail:", "red", bold=True), flat(failure))


def _clock(stamp: str | None) -> str:
    return f"{(stamp or '')[:19].replace('T', ' ')} UTC"


def _duration(seconds: float) -> str:
    size, unit = next((each for each in _UNITS if seconds >= each[0]), _UNITS[-1])
    return f"{seconds // size:.0f} {unit}"


def register(app: typer.Typer) -> None:
    findings = typer.Typer(no_args_is_help=True)
    for command, *usage in (
        (status, "status", "status --fail-on high"),
        (consume, "consume --exec ./open-ticket --drain", "consume --group chat --webhook URL"),
        (claim, "claim --group triage --lease 600 --json"),
        (ack, "ack 412"),
        (nack, "nack 412"),
        (extend, "extend 412 --lease 600"),
        (retry, "retry", "retry FND-7 --group chat"),
        (export, "export findings.sarif"),
        (waive_scan, "waive-scan Semgrep"),
        (remove_group, "remove-group chat"),
    ):
        findings.command(epilog=examples(*(f"ledger findings {each}" for each in usage)))(command)
    app.add_typer(
        findings,
        name="findings",
        help="Deliver open findings to consumers, and fail a build on them.",
        epilog=examples("ledger findings status --fail-on high", "ledger findings claim --json"),
        rich_help_panel=FINDINGS,
    )
