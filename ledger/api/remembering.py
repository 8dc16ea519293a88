"""remember and facts: the personal ledger."""

from ledger.api.recording import Recording


class Remembering(Recording):
    pass
