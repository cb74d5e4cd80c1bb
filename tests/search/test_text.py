"""All text is searched, a comment belongs to the definition below it, and no secret is printed."""

import json

import pytest

from icn.code.paths import is_test_path
from icn.redact import redact_settings
from support.searching import found


def source(repo, query):
    search = repo.call("investigate", query=query)
    return repo.call("investigate", action="expand", investigation_id=search["investigation_id"])["capsules"][0][
        "source"
    ]


@pytest.mark.parametrize("path", ["Cargo.toml", ".github/workflows/ci.yml", "Makefile", "Main.hs", ".cursor/a.mdc"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_text_is_found_by_its_content(repo, path, encoding):
    repo.write({path: 'rust-version = "1.85"\r\n'.encode(encoding), "a.py": "def other(): pass\n"})
    assert found(repo, "rust-version") == [path]


def test_lock_files_and_dumps_are_found_by_path_alone(repo):
    dumps = dict.fromkeys(["Cargo.lock", "package-lock.json", "pnpm-lock.yaml", "go.sum", "rows.csv"], "walrus\n")
    repo.write(dumps | {"seed.json": json.dumps([{"animal": "walrus"}] * 9000, indent=1), "clock.json": '"walrus"'})
    assert found(repo, "walrus") == ["clock.json"]
    assert found(repo, "Cargo.lock")[0] == "Cargo.lock"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.go", "package a\n\n// Lapses\n//\n// the voucher.\nfunc sweep() {}\n"),
        ("a.rs", "fn other() {}\n/// Lapses the voucher.\n#[inline]\nfn sweep() {}\n"),
        ("a.ts", "/**\n * Lapses\n\n the voucher.\n */\nexport function sweep() {}\n"),
        ("A.java", "class A {\n  /** Lapses the voucher. */\n  @Override\n  void sweep() {}\n}\n"),
        ("a.py", "import os\n# Lapses the voucher.\n@wrap\ndef sweep(): pass\n"),
    ],
)
def test_a_comment_above_a_definition_is_its_own(repo, path, text):
    repo.write({path: text})
    assert [name.rpartition(".")[2] for name in found(repo, "voucher lapses")] == ["sweep"]
    assert source(repo, "voucher lapses").lstrip(" /*#\n").startswith("Lapses")


@pytest.mark.parametrize(
    ("above", "owner"),
    [
        ('@doc "Lapses the voucher."', "A.sweep"),
        ('@doc """\nLapses the voucher.\n\nDaily.\n"""\n@spec sweep() :: nil', "A.sweep"),
        ('@moduledoc """\nLapses the voucher.\n"""', "A"),
    ],
)
def test_elixir_s_documentation_is_its_function_s(repo, above, owner):
    repo.write({"a.ex": f"defmodule A do\n{above}\ndef sweep, do: nil\nend\n"})
    assert found(repo, "voucher lapses") == [owner]


@pytest.mark.parametrize("above", ["// Lapses the voucher.\n\n", "start() /* Lapses the voucher. */\n"])
def test_a_comment_set_apart_or_after_code_is_not(repo, above):
    repo.write({"a.ts": f"{above}function sweep() {{}}\n"})
    assert found(repo, "voucher lapses") == ["a.ts"]


def test_a_line_that_starts_with_a_star_may_be_code(repo):
    text = "const RATE: u32 = 2;\n/*\n * RATE\n */\nfn cost(n: u32) -> u32 {\n    n\n    * RATE\n}\n"
    reply = repo.write({"a.rs": text}).call("investigate", action="symbol", symbol="RATE")
    assert [usage["symbol"] for usage in reply["usages"]] == ["cost"]


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("deploy.sh", "export DB_PASSWORD=Marmalade!Otter"),
        ("deploy.sh", "PGPASSWORD=Marmalade psql"),
        ("deploy.sh", "mysqldump -u root -pMarmalade shop"),
        ("deploy.sh", "sshpass -p 'Marmalade' ssh -p 2222 host"),
        ("deploy.sh", "docker login -u me -p Marmalade"),
        ("deploy.dockerfile", "ENV DB_PASSWORD Marmalade"),
        ("deploy.fish", "set -gx API_KEY Marmalade"),
        ("deploy.yaml", "  POSTGRES_PASSWORD: Marmalade  # for now"),
        ("deploy.json", '  "apiKey": "Marmalade on toast",'),
        ("deploy.properties", "db.password = Marmalade"),
        ("deploy.xml", "<password>Marmalade</password>"),
    ],
)
def test_a_password_in_a_script_or_setting_is_neither_shown_nor_indexed(repo, path, line):
    repo.write({path: f"{line}\n"})
    assert "Marmalade" not in repo.text("investigate", query="deploy")
    assert "[REDACTED:" in source(repo, "deploy")
    assert found(repo, "marmalade") == []


@pytest.mark.parametrize(
    "line",
    [
        "PASSWORD=$FROM_VAULT",
        "token: ${{ secrets.X }}",
        "id-token: write",
        "secret = read(path)",
        "token: the next one",
        "mysql -u root -p shop && mkdir -p backups",
        "mysql -p$FROM_VAULT",
        "sshpass -e ssh -p 2222 host",
    ],
)
def test_what_only_points_to_a_secret_stays(line):
    assert redact_settings(line) == line


@pytest.mark.parametrize(
    ("path", "is_test"),
    [
        ("core/src/main/java/a/JobSpec.java", False),
        ("src/main/kotlin/a/spec/LoadTest.kt", False),
        ("api/PodSpec.ts", False),
        ("core/src/test/java/a/JobSpec.java", True),
        ("a/JobSpec.scala", True),
        ("src/main/menu.test.ts", True),
        ("tests/sample/src/main/java/A.java", True),
    ],
)
def test_what_the_build_ships_is_no_test(path, is_test):
    assert is_test_path(path) == is_test
