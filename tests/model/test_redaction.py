import pytest

from ledger import Actor, InvalidInput
from ledger.model.redaction import redact

# Built from parts, so that no scanner takes this file for a leak.
SECRETS = [
    ("", "AKIA" + "Q7" * 8),
    ("", "ghp_" + "aB3" * 12),
    ("", "sk-" + "ant-api03-" + "xY9_" * 8),
    ("", "sk-" + "Zq8" * 14),
    ("", "xoxb-" + "1234567890-" + "k" * 20),
    ("", "eyJ" + "a" * 20 + ".eyJ" + "b" * 20 + "." + "c" * 20),
    ("Authorization: Bearer ", "t0k" * 9),
    ("DB_PASSWORD=", "hunter2" + "hunter2"),
    ("aws_secret_access_key = ", "wJ4l/" * 8),
    ("密钥是", "ghp_" + "cD4" * 12),
    ("log\\n", "sk-" + "Yp7" * 14),
    ("", "SG." + "aB3" * 7 + "." + "cD4" * 14),
    ("", "gsk_" + "aB3" * 16),
    ("**Password:** `", "hunter2" + "hunter2"),
    ("password     = ", "ab1$" + "hunter2hunter2"),
    ("psql --password ", "hunter2" + "hunter2"),
    ("PGPASSWORD=", "correcthorse" + "battery"),
    ("DB_PASSWORD=", "correct.horse" + ".b4ttery"),
    ("-----BEGIN RSA PRIVATE" + " KEY-----\n", "MIIE" + "ow1B" * 15),
]


@pytest.mark.parametrize(("lead", "secret"), SECRETS)
def test_a_secret_reaches_no_file_by_any_entry_point(project, lead, secret):
    text = f"It failed with {lead}{secret} again"
    with project.open() as ledger:
        task = ledger.add("task", "A task", text=text, fields={"log": [text]})
        ledger.add("journal", text="x" * 70 + " " + text)
        ledger.set(task.id, "done", reason=text)
        ledger.import_(project.write_lines("notes.jsonl", [{"kind": "journal", "text": text}]))
        ledger.check(text, session="s1")
        assert "[redacted" in ledger.show(task.id).text
        assert ledger.sync().events == 0

    stored = b"".join(path.read_bytes() for path in project.store.rglob("*") if path.is_file())
    assert secret[:14].lower().encode() not in stored.lower()


def test_a_password_in_a_url_or_under_its_name_is_redacted(ledger):
    record = ledger.add(
        "journal", "postgres://app:" + "s3cr3t@db/app", fields={"api_key": "abcd1234" * 2}
    )

    assert record.title == "postgres://app:[redacted password]@db/app"
    assert record.fields == {"api_key": "[redacted secret]"}


@pytest.mark.parametrize(
    "text",
    [
        "task-1234567890123456789012345 is a risk-based-approach-to-long-hyphenated-words",
        "token = read_token2(path)",
        "password: required",
        "postgres://app:${PASSWORD}@db/app",
        "commit 3fb72a7b1c16ff4b8cee44abd923e07ffcb4abbf",
        "token: $TOKEN_V2_NAME",
        "token:这是第2个API调用所需要的东西",
        "connect(password=settings.password)",
        "DB_PASSWORD=${DATABASE_PASSWORD} or PASSWORD=<your-password> or PASSWORD=YOUR_PASSWORD",
        'password: "Enter your password"',
        "max_tokens: 100000000",
        "The bearer of-this-long-hyphenated-message",
        "Open http://localhost:3000?email=a@example.com or localhost:3000?email=a@example.com",
        "See [it](http://localhost:3000),a@example.com",
        "Open http://[::1]:3000?email=a@example.com or http://localhost:3000#a@example.com",
        "The bearer token-refresh-flow-v2 broke",
        "PWD=/home/dev1/Shop2026 and first_pass=results2026",
        'f(password="", port=5432, user="a b")',
        "Work on sk-internationalization-fix",
        "Encryption key: AES-256-GCM",
        "Design token: color-gray-500",
        "Expired token: PROJ-1234",
        "open(secretKey: Uint8Array): void, with API_KEY=sk-ant-api03-your-key",
        "Signing key: ed25519-sk",
        "Hard-coded password: src/auth2.py:12",
        "password=rows[0] or password=self.password2 or token=page.next_v2",
        "token: 2026-07-14T09:30:00Z",
        "private_key: ~/.ssh/id_ed25519.pub",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "value",
    [
        "Winter2026.Strong",
        "p4ss:word99",
        "pa55|word99",
        "Passw0rd[2026]",
        "pässw0rd123",
        "x9,y!z;q8",
    ],
)
@pytest.mark.parametrize(
    "form", ["password={}", "(db_password: {}).", "?password={}&user=a", '{{"password": "{}"}}']
)
def test_a_password_goes_whole_whatever_marks_it_has(form, value):
    assert redact(form.format(value)) == form.format("[redacted secret]")


@pytest.mark.parametrize(
    "text",
    [
        "client_secret: my-secret-123",
        "API key: ABCD-1234-EFGH-5678",
        "token=a1b2c3d4e5.f6g7h8i9",
        "token: https://example.com/?password=hunter2hunter2",
        "postgres://app:1234#abc@db",
    ],
)
def test_what_only_looks_like_prose_is_redacted(text):
    assert "[redacted" in redact(text)


def test_a_write_says_what_it_redacted(project, ledger):
    text = "password=" + "Winter2026.Strong"
    ledger.add("finding", "Login", text="It has [redacted password] already.")
    assert ledger.warnings == []

    ledger.add("task", "Login", text=text)
    ledger.set("FND-1", "resolved", reason=text)
    ledger.import_(project.write_lines("a.jsonl", [{"kind": "fact", "title": "A", "text": text}]))

    assert ledger.warnings == [
        f"redacted from {each} before it was stored: 1 secret"
        for each in ("TSK-1", "FND-1", "FCT-1")
    ]


@pytest.mark.parametrize(
    "form", ["DB_PASS={}", "db_pass={}", "Uid=a;Pwd={};", 'password="my {} x"']
)
def test_a_password_under_a_short_name_or_among_words_is_redacted(form):
    assert "2026" not in redact(form.format("Winter2026.Strong"))


def test_a_quoted_password_needs_no_digit():
    assert redact('{"password": "' + 'swordfish"}') == '{"password": "[redacted password]"}'


def test_a_secret_in_a_name_reaches_no_file(project):
    secret = "ghp_" + "ab3" * 12
    with project.open(actor=Actor("agent", secret, f"{secret}\ud83d")) as ledger:
        ledger.add("task", "A task", id="id-1", status="done", key=secret, tags=[secret])
        ledger.check("Do it under id-1.", session=secret, agent=secret)
        with pytest.raises(InvalidInput, match="looks like a secret"):
            ledger.add("task", "Another", id=secret)

    stored = b"".join(path.read_bytes() for path in project.store.rglob("*") if path.is_file())
    assert secret.encode() not in stored
    assert secret not in project.run("show", secret).stderr
