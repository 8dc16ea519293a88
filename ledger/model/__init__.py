"""Events, records and their rules. Pure: nothing here reads or writes anything."""
