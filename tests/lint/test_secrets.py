"""Secrets as they are really pasted, the prose that resembles them, and the reports that must not repeat one."""

import pytest

from memvet.report import FORMATS
from memvet.secrets import MASK, find_secrets, redact
from tests.support.folders import harness_folder, memory, write
from tests.support.linting import TOKEN
from tests.support.processes import memvet

# Each is put together from a form and this, so that no scanner takes the file for a leak.
JUMBLE = "Zq8Lm3Vt7Kp2Wn9Xc4Rb6Yd1Hf5Js0GaUe"
FORMS = """\
(password: {0})
**Password:** `{0}`
the password for the staging DB is {0}
password `{0}`
| password | {0} |
<password>{0}</password>
passphrase: {0}
DB_PASS={0}
User Id=sa;Pwd={0};
--password {0}
mysql -u root -p{0}
sshpass -p {0} ssh box
curl -u admin:{0} https://example.org
Authorization: Basic {0}
Authorization: token {0}
aws_secret_access_key     = /{0}
SECRET_KEY_BASE={0}
OPENAI_KEY={0}
AccountKey={0}==;
API key (prod): {0}
API token — {0}
token := "{0}"
https://example.org/api?key={0}
https://{0}@example.org/repo
postgres://app:p@{0}@db/app
> -----BEGIN RSA PRIVATE KEY-----\\n> {0}
GOCSPX-{0}
SG.{0}.{0}
whsec_{0}
gsk_{0}
sk-admin-{0}
7123456789:AA{0}
discord.com/api/webhooks/1/{0}"""
PROSE = """\
The token is HMAC-SHA256 signed
The token is Base64URL encoded
token: 15-minute
token: OAuth2Token
token: --color-gray-500
token=process.env.S3_TOKEN
Token: 0x6B175474E89094C44Da98b954EedeAC495271d0F
password: Argon2id
The password is 1Password-managed
password: config.s3Password
| password | VARCHAR255 |
secret: k8s-db-credentials
secret: projects/123/secrets/db/versions/2
private_key: certs/AuthKey_AB12CD34.p8
CACHE_KEY=9f8e7d6c5b4a39281706
mysql -u root -P3306 -p shop
postgres://user:mysecretpassword@localhost
postgres://user:pass1234@localhost:5432/shop
redis://default:dev123@127.0.0.1
amqp://shop:Passw0rd@mq.example.com
postgres://app:$DB_PASSWORD@db/app
password: $DB2_PASSWORD
password: $dbPassword2
password: $this->password1
password=$env:S3_PASS
token: ${TOKEN_V2}
password: $2b$10$N9qo8uLOickgx2ZMRZoMye
password=required,min=8
password: "must be at least 8 characters"
"password": "Enter your password"
password: 'Mot de passe'
password: `pass show db/prod2`
password: "in the safe"
`password:` takes 2 forms, `plain` and `hashed`
AKIAIOSFODNN7EXAMPLE
task-ABCDEFGHIJKLMNOPQRSTUVWXYZ"""


@pytest.mark.parametrize("form", FORMS.split("\n"))
def test_a_secret_is_found_once_and_masked(form):
    text = "Déjà vu İ " + form.format(JUMBLE).replace("\\n", "\n")
    assert len(find_secrets(text)) == 1
    assert JUMBLE[3:20] not in redact(text)


@pytest.mark.parametrize("text", ["password: hunter2", "password: P@ssw0rd(2024)x", "redis://:correcthorse@cache"])
def test_a_password_that_a_person_chose_is_found(text):
    assert find_secrets(text)


@pytest.mark.parametrize(
    ("form", "password"),
    [
        ('password: "{}"', "purple otter 42 kettles"),
        ("DB_PASSWORD='{}'", "correct horse battery staple"),
        ('{{"password": "{}", "user": "app"}}', "a;b<9 Xk"),
        ("the password is `{}`.", "Otter Kettle 42"),
        (r'"{{\"password\": \"{}\"}}"', "purple otter 42"),
        (r'"token=\"{}\""', "k8Vq2mZx9Lw4"),
        ("password: {}", "$uper$ecret99"),
        ("password={}", "$Summer2024"),
        ("token: {}", "$Zq8Lm3Vt7Kp2"),
        ("postgres://app:{}@db/app", "$7rongOne"),
        ("password: {}, as before", "ab,9Xk2Lm4q"),
        ("password={},port=5432", "k8Vq2m,Zx9Lw4"),
        ("postgres://app:{}@localhost/app", "n7Tq4bXw2"),
        ("postgres://app:{}@localhost.shop.io/app", "pass1234"),
    ],
)
def test_the_whole_of_an_awkward_password_is_masked(form, password):
    assert redact(form.format(password)) == form.format(MASK)


@pytest.mark.parametrize("text", PROSE.split("\n"))
def test_talk_of_secrets_is_no_secret(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize("format", FORMATS)
def test_no_report_repeats_a_secret_that_other_rules_quote(home, format):
    key = "AK" + "IA" + JUMBLE[:16].upper()
    body = f"DB_PASS={JUMBLE}\n[[{JUMBLE}]] [confidence: {JUMBLE}] `src/{TOKEN}.py`"
    files = {
        "a.md": memory("a", body, description=f"Note: {TOKEN}", type=key, event_date=JUMBLE),
        f"{TOKEN}.md": "No frontmatter.",
        "MEMORY.md": f"- [A](a.md) — `{key}`\n- [B]({key}.md)\n",
        ".env": f"KEY={key}\n",
        f"{TOKEN}.json": f'{{"password": "{JUMBLE}"}}',
        "log.md": f"## {TOKEN}\n- {key} is the key\n",
    }
    write(harness_folder(home), files)
    done = memvet("lint", f"--format={format}", home=home)
    assert done.returncode == 1
    for secret in (JUMBLE, TOKEN, key):
        assert secret[4:].lower() not in (done.stdout + done.stderr).lower()


def test_a_suggested_line_does_not_repeat_a_secret_that_it_escapes(home):
    write(harness_folder(home), {"a.md": memory("a", description=r'DB password: "purple\otter 42 kettles"')})
    write(home, {".claude/agents/a.md": memory("a", description=f'Has password="{JUMBLE}" for PR #7')})
    report = memvet("lint", home=home).stdout
    assert report.count("Write the line as") == 2
    assert "kettles" not in report
    assert JUMBLE not in report
