"""A real PostgreSQL in a temporary folder, and fixtures that run a test on both backends."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import pytest

_SETTINGS = ("listen_addresses=", "shared_buffers=32MB", "max_connections=100")


def find_binaries():
    """The folder that has `initdb` and `postgres`, or None."""
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    return next((each.parent for each in (*on_path, *installed)), None)


class Server:
    """Listens only on a socket in its own folder. Only its superuser needs no password."""

    def __init__(self, binaries):
        self._binaries = binaries
        # Not under pytest's folder: a socket's path is short, and root's folders are closed.
        self.folder = Path(tempfile.mkdtemp(prefix="pg"))
        self.data = self.folder / "data"
        self._process = None
        self._account = {}
        if os.geteuid() == 0:
            import pwd

            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def __enter__(self):
        subprocess.run(
            [self._binaries / "initdb", "-N", "-Uadmin", "-EUTF8", "--no-locale", self.data],
            cwd=self.folder,
            check=True,
            capture_output=True,
            **self._account,
        )
        (self.data / "pg_hba.conf").write_text(
            "local all admin trust\nlocal all all scram-sha-256\n"
        )
        self.start()
        return self

    def __exit__(self, *error):
        self.stop(crash=True)
        shutil.rmtree(self.folder)

    def start(self):
        """Does nothing if it is running."""
        import psycopg

        if self._process:
            return
        settings = [f"--{each}" for each in (*_SETTINGS, "port=5432")]
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                [self._binaries / "postgres", "-D", self.data, "-k", self.folder, *settings],
                cwd=self.folder,
                stdout=log,
                stderr=log,
                **self._account,
            )
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self.connect(self.url("postgres")).close()
                return
            except psycopg.OperationalError:
                time.sleep(0.05)
        raise RuntimeError((self.folder / "log").read_text())

    def stop(self, crash=False):
        """With `crash` it writes nothing more, and has to recover when it starts."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._process.wait(120)
            self._process = None

    def url(self, database, login="admin"):
        return f"postgresql://{login}@{quote(str(self.folder), safe='')}:5432/{database}"

    def new_database(self, options=""):
        """Returns its URL."""
        name = f"team_{os.urandom(4).hex()}"
        self.sql(self.url("postgres"), f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def drop_database(self, url):
        self.sql(self.url("postgres"), f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    @staticmethod
    def connect(url):
        import psycopg

        return psycopg.connect(url, autocommit=True)

    @classmethod
    def sql(cls, url, statement):
        with cls.connect(url) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []


@contextmanager
def pooler(server, url, mode, size):
    """A real PgBouncer in front of one database. Gives its URL."""
    import psycopg

    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if program is None:
        pytest.skip("needs pgbouncer")
    database, settings = url.rpartition("/")[2], server.folder / "pool.ini"
    settings.write_text(
        f"[databases]\n{database} = host={server.folder} port=5432 user=admin\n"
        f"[pgbouncer]\nlisten_addr =\nlisten_port = 6432\nunix_socket_dir = {server.folder}\n"
        f"auth_type = any\npool_mode = {mode}\ndefault_pool_size = {size}\n"
        "server_round_robin = 1\nquery_wait_timeout = 20\n"
    )
    pooled = url.replace(":5432/", ":6432/")
    with subprocess.Popen([program, "-q", settings], **server._account) as process:
        try:
            while process.poll() is None:
                with suppress(psycopg.OperationalError):
                    server.sql(pooled, "SELECT 1")
                    break
                time.sleep(0.02)
            yield pooled
        finally:
            process.kill()


@pytest.fixture(scope="session")
def _postgres_server():
    pytest.importorskip("psycopg", reason="needs the postgres extra")
    binaries = find_binaries()
    if binaries is None or os.name != "posix":
        pytest.skip("needs PostgreSQL: no initdb on PATH or in /usr/lib/postgresql/*/bin")
    with Server(binaries) as server:
        yield server


@pytest.fixture
def postgres(_postgres_server):
    """A running server. A test may stop it and leave it so."""
    _postgres_server.start()
    return _postgres_server


@pytest.fixture
def team_url(postgres, home, monkeypatch):
    """LEDGER_URL names an empty database, in which nobody has run `ledger init`."""
    url = postgres.new_database()
    monkeypatch.setenv("LEDGER_URL", url)
    yield url
    postgres.start()
    postgres.drop_database(url)


@pytest.fixture(params=["sqlite", "postgresql"])
def backend(request, project):
    """Runs a test once on each, with `project` initialised. Ask for it before `ledger`."""
    if request.param == "postgresql":
        request.getfixturevalue("team_url")
    with project.open() as ledger:
        ledger.init()
    return request.param


@pytest.fixture
def any_ledger(backend, project):
    """As `ledger`, once on each backend."""
    with project.open() as opened:
        yield opened
