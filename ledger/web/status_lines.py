"""Where in its file a mirrored record's status is written."""

from ledger import Ledger, Record


def places_to_edit(ledger: Ledger, records: list[Record]) -> dict[str, str]:
    """By uid, for those whose status belongs to a file or a service."""
    mirrored = [each for each in records if each.mirrored and not each.missing_from_source]
    # Only `show` knows the line that a record has moved to.
    return {each.uid: str(ledger.show(each.uid).source) for each in mirrored if each.source}
