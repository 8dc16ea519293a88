"""What is known of English before any ledger is read."""

STOP_WORDS = frozenset(
    """
    a about above after again against all also am an and any are aren as at be because been before
    being below between both but by can cannot could couldn d did didn do does doesn doing don down
    during e each eg either else etc few for from further g had hadn has hasn have haven having he
    her here hers herself him himself his how however i ie if in into is isn it its itself just let
    ll m me might more most must my myself neither no nor not now of off on once only onto or other
    our ours ourselves out over own per re s same shall she should shouldn so some such t than that
    the their theirs them themselves then there these they this those through thus to too under
    until up upon us ve very via vs was wasn we were weren what when where whether which while who
    whom whose why will with within without would wouldn yet you your yours yourself
    """.split()  # noqa: SIM905
)
