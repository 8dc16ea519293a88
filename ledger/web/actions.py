"""What the buttons do. The rules are those of `Ledger`, as for the command line."""

from dataclasses import replace
from urllib.parse import parse_qsl, urlencode, urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ledger import Ledger
from ledger.api.results import Changed
from ledger.errors import InvalidInput
from ledger.model.record_filter import Facets, RecordFilter
from ledger.web import triage_rows, wording
from ledger.web.forms import Form
from ledger.web.site import Offer, Outcome, ledger_of, site_of
from ledger.web.triage_rows import CLOSED, KINDS

_NAMED = 3


def set_statuses(request: Request, form: Form) -> Response:
    ledger, status = ledger_of(request), form.get("status", "")
    reason = form.get("reason", "").strip() or None
    uids, newer = _chosen(request, form)
    changed = ledger.set_many(uids, status, reason=reason, only_from=form.get("from") or None)
    return _back(request, form, _outcome_of(changed, wording.status(status), newer))


def put_back(request: Request, form: Form) -> Response:
    """Undo of an action, or of whatever closed the records that are chosen."""
    ledger = ledger_of(request)
    if "outcome" in form:
        undone = site_of(request).outcomes.get(form["outcome"])
        if undone is None:
            raise InvalidInput("That is too long ago to undo here.", "Put them back from Closed.")
        changed = ledger.undo(undone.changed, only_from=undone.status)
    else:
        # One that is open again has been put back already, and a second undo would close it.
        uids = set(_chosen(request, form)[0])
        groups = site_of(request).rows.current(ledger)[0]
        rows = (row for kind in KINDS for row in triage_rows.in_state(groups, kind, CLOSED))
        closed = [row.uid for row in rows if row.uid in uids and not row.is_in_a_file]
        changed = ledger.undo(closed) if closed else Changed([], 0)
    statuses = sorted({wording.status(each.status) for each in changed.records})
    outcome = _outcome_of(changed, f"{' or '.join(statuses)} again", 0)
    return _back(request, form, replace(outcome, changed=[]))


def accept(request: Request, form: Form) -> Response:
    ledger = ledger_of(request)
    decision = ledger.show(form.get("id", ""))
    if decision.status == "accepted":
        return _back(request, form, Outcome(f"{decision.id} is accepted already."))
    verdict = ledger.ratify(decision.uid, force="force" in form)
    said = [*(each.message for each in verdict.notices), *verdict.degraded]
    if verdict.action == "hold":
        anyway = Offer("Accept anyway", "/accept", {"id": decision.uid, "force": "1"})
        outcome = Outcome(f"{decision.id} was held, and is still proposed.", said, anyway, True)
    elif decision.mirrored and not decision.missing_from_source:
        outcome = Outcome(f"{decision.id} was checked.", said)
    else:
        unchecked = (
            " The gate is off, so it was not checked." if ledger.config.gate == "off" else ""
        )
        message = f"{decision.id} is now accepted.{unchecked}"
        outcome = Outcome(message, said, changed=[decision.uid], status="accepted")
    return _back(request, form, outcome)


def mute(request: Request, form: Form) -> Response:
    return _back(request, form, _set_muted(ledger_of(request), form, muted=True))


def unmute(request: Request, form: Form) -> Response:
    return _back(request, form, _set_muted(ledger_of(request), form, muted=False))


def set_one_status(request: Request, form: Form) -> Response:
    """For scripts: it is refused if the record is no longer at `version`."""
    ledger, version = ledger_of(request), form.get("version", "")
    record, status = ledger.show(request.path_params["id"]), form.get("status", "")
    is_checked = version.isdecimal() and record.status != status
    written = ledger.set(
        record.uid,
        status,
        reason=form.get("reason", "").strip() or None,
        expected_version=int(version) if is_checked else None,
    )
    if written.verdict and written.verdict.action == "hold":
        reasons = " ".join(each.message for each in written.verdict.notices if each.hold)
        raise InvalidInput(f"{written.id} was held. {reasons}")
    back = form.get("back", "")
    return RedirectResponse(back if back.startswith("/triage") else f"/records/{written.uid}", 303)


def _chosen(request: Request, form: Form) -> tuple[list[str], int]:
    """The uids, and how many more have come to match since the page was shown."""
    if "all" not in form:
        if not (uids := form.getlist("id")):
            raise InvalidInput("Nothing is selected.", "Tick some rows first.")
        return uids, 0
    if not form.get("up_to", "").isdecimal():
        raise InvalidInput("The form does not say what was shown.", "Reload the page.")
    groups = site_of(request).rows.current(ledger_of(request))[0]
    rows = triage_rows.in_state(groups, form.get("kind", ""), form.get("from", ""))
    wanted = RecordFilter(*(form.get(name, "") for name in Facets._fields))
    rows = [row for row in triage_rows.admitted(rows, wanted) if not row.is_in_a_file]
    seen = [row.uid for row in rows if row.position <= int(form["up_to"])]
    return seen, len(rows) - len(seen)


def _outcome_of(changed: Changed, state: str, newer: int) -> Outcome:
    done = [each for each in changed.records if each.stored == "recorded"]
    details = [each.reason for each in changed.left_alone[:_NAMED]]
    if len(changed.left_alone) > _NAMED:
        details.append(f"{len(changed.left_alone) - _NAMED:,} more were left alone too.")
    if newer:
        details.append(f"{newer:,} that came in after this page was shown are still there.")
    if not done:
        return Outcome("Nothing needed changing.", details)
    what = (
        f"{done[0].id} is" if len(done) == 1 else f"{wording.counted(len(done), done[0].kind)} are"
    )
    message = f"{what} {state}." if state.endswith("again") else f"{what} now {state}."
    return Outcome(message, details, changed=[each.uid for each in done], status=done[0].status)


def _set_muted(ledger: Ledger, form: Form, muted: bool) -> Outcome:
    fields = {name: form[name] for name in ("id", "code", "notice", "context") if name in form}
    if "notice" in form:
        code, context = form.get("code", ""), form.get("context", "")
        ledger.mute_notice(form["notice"], code, context, muted=muted)
        what = "That message"
    else:
        record = ledger.show(form.get("id", ""))
        codes = form.get("code", "").split()
        for each in codes or [""]:
            (ledger.mute if muted else ledger.unmute)(record.uid, each or None)
        if not (muted or codes or record.is_muted()):
            # Only some of its notices were muted, and Undo must not silence the whole record.
            fields["code"] = " ".join(record.muted)
        named = " and ".join(f"“{wording.code(each)}”" for each in codes)
        what = f"{named}, for {record.id}," if codes else record.id
    message = f"{what} is muted for every agent." if muted else f"{what} is no longer muted."
    return Outcome(message, offer=Offer("Undo", "/unmute" if muted else "/mute", fields))


def _back(request: Request, form: Form, outcome: Outcome) -> Response:
    """To the page that the button was on, which then says what was done."""
    back = urlsplit(form.get("back", "/"))
    path = "/" + back.path.lstrip("/\\")
    query = [each for each in parse_qsl(back.query) if each[0] != "done"]
    query.append(("done", site_of(request).outcomes.add(outcome, ledger_of(request))))
    return RedirectResponse(f"{path}?{urlencode(query)}", 303)
