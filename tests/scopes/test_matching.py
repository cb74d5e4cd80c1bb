import subprocess

import pytest

from icn.hooks.shell import Effects
from icn.scopes import packages, patterns, versions
from icn.scopes.kinds import Occasion, applies, covers

PATHS = ["a.go", "x/a.go", "x/y/b.go", "render/a.py", "x/render/b.py", "x/y/render", "docs/a/b.md", "app/[id]/p.ts"]
PATTERNS = ["*.go", "**/*.go", "/a.go", "a.go", "render/", "render", "/render/", "x/*", "x/*.go", "x/**", "x/**/b.*"]


@pytest.mark.parametrize("pattern", [*PATTERNS, "**/render/*.py", "[ab].go", "[^a].go", "?.md", r"app/\[id]/", "*"])
def test_a_pattern_matches_what_git_ignores_and_its_key_finds_each_match(repo, pattern):
    repo.write({".git/info/exclude": pattern})
    command = ["git", "-C", repo.root, "check-ignore", "--no-index", *PATHS]
    ignored = subprocess.run(command, capture_output=True, text=True).stdout.split()
    assert [path for path in PATHS if patterns.matches(pattern, path)] == ignored != []
    assert all(patterns.key(pattern) in patterns.keys_of_path(path) for path in ignored)
    assert all(patterns.plain_text(pattern) in path for path in ignored)


def test_exclusions():
    for scopes in (["**/*.go", "!x/y/"], ["!x/y/"], ["repo", "!x/y/"]):
        assert covers(scopes, "x/a.go") and not covers(scopes, "x/y/b.go")


@pytest.mark.parametrize(
    ("scope", "command", "comes"),
    [
        ("go mod tidy", "go mod tidy -v", True),
        ("go mod tidy", "cd x && env -u A B=1 go mod tidy 2>&1 | tail", True),
        ("go mod tidy", "bash -lc 'ls; /usr/bin/go mod tidy'", True),
        ("pytest", "uv run --with x pytest -q", True),
        ("pytest", "timeout 60 .venv/bin/python -m pytest", True),
        ("uv run", "sudo uv run pytest", True),
        ("git push --force", "git -C x push --force origin", True),
        ("go mod tidy", "go mod download", False),
        ("go mod tidy", "echo go mod tidy", False),
        ("go mod tidy", "git commit -m 'go mod tidy'", False),
        ("pytest", "uv add pytest", False),
        ("make", "makefile-lint", False),
    ],
)
def test_commands(tmp_path, scope, command, comes):
    occasions = [Occasion(words=words) for words in Effects(command, str(tmp_path)).commands]
    assert any(applies([f"command:{scope}"], occasion) for occasion in occasions) is comes


@pytest.mark.parametrize(
    ("package", "text", "imports"),
    [
        ("requests", "import os, requests as r", True),
        ("requests", "from requests.auth import Basic", True),
        ("PyYAML", "import yaml", True),
        ("@scope/ui", "import {\n  A,\n} from '@scope/ui/button'", True),
        ("lodash", 'const _ = require("lodash")', True),
        ("github.com/gin-gonic/gin", 'import (\n\t"fmt"\n\tg "github.com/gin-gonic/gin/render"\n)', True),
        ("gin", 'import "github.com/gin-gonic/gin"', True),
        ("serde-json", "use serde_json::Value;", True),
        ("org.slf4j", "import org.slf4j.Logger;", True),
        ("requests", "import requests_cache\n# import requests", False),
        ("requests", "from .requests import send", False),
        ("React", "import React from './shim'", False),
    ],
)
def test_imports(package, text, imports):
    assert covers([f"package:{package}"], "file", lambda _: text) is imports
    assert packages.may_import(text, [packages.import_name(package)]) or not imports


@pytest.mark.parametrize(
    ("files", "version"),
    [
        ({"pyproject.toml": 'dependencies = ["my-lib-x>=9", "My_Lib[a] >=1, <2"]'}, ">=1,<2"),
        ({"pyproject.toml": '"my-lib>=1"', "uv.lock": 'name = "my-lib"\r\nversion = "1.4"'}, "1.4"),
        ({"requirements/dev.txt": "my-lib==1.4  # pinned"}, "1.4"),
        ({"package.json": '{"scripts": {"my-lib": "x"}, "devDependencies": {"my-lib": "^1.4"}}'}, "^1.4"),
        ({"package-lock.json": '{"node_modules/my-lib": {\n "version": "1.4"}}'}, "1.4"),
        ({"yarn.lock": 'my-lib@^1:\n  version "1.4"'}, "1.4"),
        ({"go.mod": "require (\n\texample.com/a/my-lib v1.4.0\n)"}, "v1.4.0"),
        ({"Cargo.toml": 'my-lib = { version = "1.4", features = [] }'}, "1.4"),
        ({"requirements.txt": "not-my-lib==1"}, ""),
    ],
)
def test_versions(files, version):
    assert versions.version_of("my-lib", versions.manifests(files), files.get) == version
