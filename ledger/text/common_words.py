"""What is known of English before any ledger is read."""

from ledger.text.lexicon import NEGATIONS, any_of

DENIAL = any_of(NEGATIONS - {"without", "avoid"})
"""A pattern for a word that denies a statement, as opposed to one that leaves a thing out."""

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

# A ledger of five records cannot show that "tenant" says more than "update". These lists do.
EMPTY_WORDS = """
    able accept accepted across actual actually add added ahead allow almost along already
    alternative although always another anyone anything anyway anywhere apply approach appropriate
    area around ask assume available avoid away back bad based basic become begin behind benefit
    best better beyond big bit bring broken bug call came care case cause certain change check
    choice choose chose chosen clean clear close code come common complete consequence consider
    consistent contain context continue correct cover create current currently date day decide
    decision define describe description detail determine different direct directly done drop due
    early easy effect end enough ensure entire especially even ever every everyone everything
    everywhere exactly example exist existing expect explicit extra fact far feature file final find
    fine finish first fix follow found four full future general get give given go goal goes going
    gone good got great handle happen hard hello help hi high hold idea impact implement
    implementation important improve include inside instead intend introduce issue item keep kept
    kind know known large last later lead least leave left less let like likely line little long
    longer look lot low made main make manual many matter maybe mean meant minor missing month move
    much multiple necessary need negative never new next nice nobody none normal note nothing number
    often ok okay old one ones open option original otherwise outcome outside overview part pass
    perform phase pick place plan please point positive possible potential prefer present prevent
    previous probably problem proceed project proper properly proposal propose provide purpose put
    question quick quite rather ready real really reason recent reduce reject related relevant
    remain remove replace require requirement rest result right run said say second section see seem
    separate set several show side similar simple simply since small solution solve someone
    something soon specific start status stay step still stop stuff summary support sure take taken
    task team tell test thank thanks therefore thing think third though thought three time today
    together told tomorrow took top total try turn two understand unless update use used useful
    using usual various verify want way week well went whatever whenever whole work would write
    written wrong wrote year yes yesterday com js json md py readme src ts txt www yml
"""
COMMON_WORDS = """
    access action active agent api app application architecture argument array automatic
    automatically behavior behaviour block body branch break build button call caller class cli
    client column command comment commit compatibility component config configuration configure
    connect connection content control copy core cost count coverage custom data default delete
    dependency design detect dev developer development directory display doc docs document
    documentation edge edit empty enable endpoint entry environment error event execute execution
    export external fail failure false fast field filter flag flow folder form format framework
    function generate github group guide handler header helper http https id import info information
    init initial input install instance integration interface internal key label layer level lib
    library limit link list load local location log logic maintain manage management map mark match
    merge message method migration mode model module name object operation order org output package
    page parameter path pattern people performance platform pr print priority process product
    production public pull push query read record refactor reference release repo report repository
    request resolve resource response return review risk root row rule safe save scope screen script
    search select send server service setting setup share ship single site size source stack
    standard state store string structure switch system table target text tool track true type ui
    unit url usage user valid validate validation value version view warning web workflow
"""
# Files and names that every other repository has too.
COMMON_CODE = """
    readme.md changelog.md contributing.md agents.md claude.md license.md package.json
    package-lock.json tsconfig.json pyproject.toml setup.py requirements.txt cargo.toml cargo.lock
    go.mod go.sum pom.xml build.gradle node.js next.js vue.js node_modules github/workflows ci.yml
    git_hub git_lab java_script type_script postgre_sql my_sql sq_lite mongo_db graph_ql mac_os i_os
    i_phone power_shell web_socket web_sockets open_ai open_api dev_ops you_tube py_pi vs_code
    web_assembly fast_api created_at updated_at hash_map hash_set path_buf to_string from_str
    array_list child_process read_file read_file_sync write_file set_timeout use_effect use_state
    value_error type_error github_token docker-compose.yml index.html
"""
