"""What the owner has silenced, and what the project has ruled out."""

from starlette.requests import Request
from starlette.responses import Response

from ledger.web.pager import page_of
from ledger.web.renderer import page
from ledger.web.site import ledger_of


def show(request: Request) -> Response:
    ledger = ledger_of(request)
    bans = ledger.ruled_out()
    muted = ledger.muted()
    return page(
        request,
        "muted",
        muted=page_of(request, [*muted.notices, *muted.records], "muted"),
        ruled_out=page_of(request, bans.rejections),
        degraded=bans.degraded,
    )
