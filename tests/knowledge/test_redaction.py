import pytest

from icn.redact import redact

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
KEY = "-----BEGIN RSA " + f"PRIVATE KEY-----\n{RANDOM}{RANDOM}\n{RANDOM}\nq7R8==\n-----END RSA " + "PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("key AKIA" + "IOSFODNN7EXAMPLE.", "key [REDACTED:aws_key]."),
        (f"(ghp_{RANDOM})", "([REDACTED:github_token])"),
        (f"sk-ant-api03-{RANDOM}", "[REDACTED:api_key]"),
        (f"sk_live_{RANDOM}", "[REDACTED:stripe_key]"),
        (f"xoxb-123-{RANDOM}", "[REDACTED:slack_token]"),
        (f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}", "[REDACTED:jwt]"),
        ("postgres://app:s3cr@t@db/shop", "postgres://app:[REDACTED:password]@db/shop"),
        (f"Authorization: Bearer {RANDOM}", "Authorization: Bearer [REDACTED:token]"),
        ('password = "hunter2x"', 'password = "[REDACTED:password]"'),
        (f"AWS_SECRET_ACCESS_KEY={RANDOM}/+ab", "AWS_SECRET_ACCESS_KEY=[REDACTED:secret]"),
        (f'{{"apiKey": "{RANDOM}"}}', '{"apiKey": "[REDACTED:secret]"}'),
        (f"ya29.{RANDOM}", "[REDACTED:google_token]"),
        (f"Authorization: token {RANDOM}", "Authorization: token [REDACTED:secret]"),
        (f"https://{RANDOM}@example.com/a", "https://[REDACTED:token]@example.com/a"),
        (f"/list?api_key={RANDOM}&page=2&sig={RANDOM}", "/list?api_key=[REDACTED:secret]&page=2&sig=[REDACTED:token]"),
        (f"the API key is {RANDOM}, sadly", "the API key is [REDACTED:secret], sadly"),
        ("AKIA" + f"IOSFODNN7EXAMPLE / {RANDOM}/+ab", "[REDACTED:aws_key] / [REDACTED:token]"),
        ("the password is Tr0ub4dor&3", "the password is [REDACTED:password]"),
        ("mysql --password hunter2x -h db", "mysql --password [REDACTED:password] -h db"),
        ("curl -u admin:hunter2x host", "curl -u admin:[REDACTED:password] host"),
        ("DB_PASS=hunter2x", "DB_PASS=[REDACTED:password]"),
        ("SECRET_KEY = 'insecure-x7(b$9k!2m#q@w8e)s0d'", "SECRET_KEY = '[REDACTED:secret]'"),
        (f'api_key: str = "{RANDOM}"', 'api_key: str = "[REDACTED:secret]"'),
        (f"<password>{RANDOM}</password>", "<password>[REDACTED:password]</password>"),
        (f"the secret token={RANDOM}", "the secret token=[REDACTED:secret]"),
        (f"before\n{KEY}\nafter", "before\n[REDACTED:private_key]\n\n\n\n\nafter"),
        (f"{KEY[:104]}\nand the rest is prose", "[REDACTED:private_key]\n\nand the rest is prose"),
    ],
)
def test_secrets_are_known_by_their_shape(text, expected):
    assert redact(text) == expected == redact(expected)


@pytest.mark.parametrize(
    "text",
    [
        "The password is checked twice; the token: never logged.",
        "password: required",
        "password = request.POST['password1']",
        "password = self.cleaned_data.password1",
        "token = make_token_v2(user)",
        "secret = os.environ['SECRET']",
        "commit 5a509030a946646780e963b9f492a4eaff734116 and task-runner-configuration-v2-settings",
        "Basic authentication is off at https://example.com:8080/a@b",
        "postgres://user:password@host/db",
        "password: sha256-hashed, and the password is Base64-encoded",
        "Bearer tokens-from-oauth2-provider expire",
        "max_token = DEFAULT_MAX_TOKENS_V2_LIMIT",
        "secret: prod/payments/stripe-v2",
        "the token Base64UrlEncodedValue broke in 5a509030a946646780e963b9f492a4eaff734116",
        "docker run -u 1000:100000 image",
        "postgres://app:${DB_PASSWORD}@db/shop",
    ],
)
def test_talk_of_secrets_is_left_alone(text):
    assert redact(text) == text
