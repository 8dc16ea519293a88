"""The consumer loop: claim, keep the lease alive, answer."""

import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from ledger.errors import LedgerError, StoreUnavailable
from ledger.model.consumers import Delivery, DeliveryFailed, Handler, StaleToken
from ledger.queue.leases import Leases, Receipt

_IDLE_SECONDS = 0.2
_CATCH_UP_SECONDS = 2.0
_RENEWALS_PER_LEASE = 3
# A handler is left this long to enforce its time-out itself, and to clean up.
_GRACE_SECONDS = 1.0


@dataclass(slots=True)
class Consumed:
    """`failed` counts attempts. `lost` are those whose answer the ledger could not take."""

    delivered: int = 0
    failed: int = 0
    parked: int = 0
    lost: int = 0


@dataclass(slots=True)
class Worker:
    leases: Leases
    group: str
    lease: float
    drain: bool
    stop: threading.Event
    catch_up: Callable[[], None]
    warn: Callable[[str], None]
    unanswered: set[str]
    """Tokens in hand. Whoever answers one takes it out, and the loop then leaves it alone."""

    def consume(self, handler: Handler, timeout: float) -> Consumed:
        tally = Consumed()
        with closing(self._claims()) as claims:
            for delivery in claims:
                failure = _attempt(handler, delivery, timeout)
                if delivery.token not in self.unanswered:
                    continue
                receipt = self._answer(delivery, failure)
                tally.lost += receipt is None
                tally.failed += failure is not None
                tally.delivered += receipt is not None and failure is None
                tally.parked += receipt is not None and receipt.state == "parked"
        return tally

    def deliveries(self) -> Generator[Delivery, None, None]:
        with closing(self._claims()) as claims:
            for delivery in claims:
                yield delivery
                if delivery.token in self.unanswered:
                    self._answer(delivery, None)

    def _claims(self) -> Generator[Delivery, None, None]:
        caught_up_at = -_CATCH_UP_SECONDS
        while not self.stop.is_set():
            try:
                if time.monotonic() - caught_up_at >= _CATCH_UP_SECONDS:
                    self.catch_up()
                    caught_up_at = time.monotonic()
                delivery = self.leases.claim(self.group, self.lease)
                if not delivery and self.drain and self.leases.is_drained(self.group, self.lease):
                    return
            except StoreUnavailable as error:
                if self.drain:
                    raise
                self.warn(f"waiting for the store: {error.cause}")
                delivery = None
            if delivery is None:
                # Not `stop.wait`: a signal handler that sets it there can deadlock on its lock.
                time.sleep(_IDLE_SECONDS)
                continue
            with self._holding(delivery):
                yield delivery

    @contextmanager
    def _holding(self, delivery: Delivery) -> Iterator[None]:
        done = threading.Event()
        self.unanswered.add(delivery.token)
        renewer = threading.Thread(target=self._renew, args=(delivery, done), daemon=True)
        renewer.start()
        try:
            yield
        finally:
            done.set()
            renewer.join()
            if delivery.token in self.unanswered:
                self._answer(delivery, DeliveryFailed("abandoned", "The loop was left."))

    def _renew(self, delivery: Delivery, done: threading.Event) -> None:
        while not done.wait(self.lease / _RENEWALS_PER_LEASE):
            try:
                self.leases.extend(delivery.token, self.lease)
            except StaleToken:
                return  # Answered by now, or else the answer will be refused and say so.
            except LedgerError as error:
                self.warn(f"{delivery.finding.id}: its lease was not renewed: {error.cause}")

    def _answer(self, delivery: Delivery, failure: DeliveryFailed | None) -> Receipt | None:
        self.unanswered.discard(delivery.token)
        name = f"{delivery.finding.id}, attempt {delivery.attempt}"
        if failure:
            self.warn(f"{name}: {failure}")
        try:
            if failure is None:
                return self.leases.ack(delivery.token)
            receipt = self.leases.nack(delivery.token, failure.code)
        except (StaleToken, StoreUnavailable) as error:
            self.warn(f"{name}: the outcome was not recorded, so it may come again: {error.cause}")
            return None
        if receipt.state == "parked":
            self.warn(f"{receipt.id} is parked. `ledger findings retry {receipt.id}` resends it.")
        return receipt


def _attempt(handler: Handler, delivery: Delivery, timeout: float) -> DeliveryFailed | None:
    """In a thread, which is left behind if it overruns: Python has no way to end one."""
    outcome: list[DeliveryFailed | None] = []

    def run() -> None:
        try:
            handler(delivery)
            outcome.append(None)
        except DeliveryFailed as failure:
            outcome.append(failure)
        except BaseException as error:
            kind = type(error).__name__
            outcome.append(DeliveryFailed(kind, f"The handler raised {kind}: {error}"))

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(timeout + _GRACE_SECONDS)
    late = DeliveryFailed("timeout", f"The handler took over {timeout:g} s.")
    return outcome[0] if outcome else late
