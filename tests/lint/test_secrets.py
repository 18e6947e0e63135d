"""Secrets as they are really pasted, the prose that resembles them, and the reports that must not repeat one."""

import pytest

from memvet.report.formats import FORMATS
from memvet.text.secrets import find_secrets, redact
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
        "log.md": f"## {TOKEN}\n- {key} is the key\n",
    }
    write(harness_folder(home), files)
    done = memvet("lint", f"--format={format}", home=home)
    assert done.returncode == 1
    for secret in (JUMBLE, TOKEN, key):
        assert secret[4:].lower() not in (done.stdout + done.stderr).lower()
