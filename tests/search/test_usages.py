import pytest

from icn.errors import IcnError

ROUTER = """
    #: src/router.ts
    export const ALL_METHODS = 'ALL'
    export interface Route { isStrict: boolean }
    export const loosePath = (path: string) => path.replace(/[/]$/, '')
    #: src/app.ts
    import {
      ALL_METHODS,
      loosePath,
    } from './router'
    import type { Route } from './router'
    export function mount(route: Route) {
      // ALL_METHODS is the default
      const toPath = route.isStrict ? String : loosePath
      return [ALL_METHODS, toPath, 'X-Real-Path']
    }
    export function clean(path: string) {
      return [loosePath(path), NOT_ALL_METHODS, ALL_METHODS_TOO]
    }
    #: src/other.ts
    const ALL_METHODS = ['GET']
    export const count = () => ALL_METHODS.length
    #: tool.py
    def report():
        return ALL_METHODS, loosePath
"""


def usages(repo, symbol, **arguments):
    reply = repo.call("investigate", action="symbol", symbol=symbol, **arguments)
    return [(usage["path"], usage["symbol"], usage["lines"]) for usage in reply["usages"]]


def refusal(repo, symbol):
    with pytest.raises(IcnError) as error:
        repo.text("investigate", action="symbol", symbol=symbol)
    return str(error.value)


@pytest.mark.parametrize(("symbol", "line"), [("src/router.ts::ALL_METHODS", 9), ("Route", 6), ("loosePath", 8)])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_constant_a_type_and_a_function_as_a_value_show_their_uses(repo, symbol, line, line_end):
    """Not imports, comments, calls, longer names, a file's own namesake or another language."""
    repo.write(ROUTER).write({"src/app.ts": repo.read("src/app.ts").replace("\n", line_end)})
    assert usages(repo, symbol) == [("src/app.ts", "mount", [line])]
    assert f"src/app.ts:{line} mount" in repo.text("investigate", action="symbol", symbol=symbol)


def test_a_common_word_counts_only_where_it_can_mean_the_symbol(repo):
    repo.write("""
        #: jobs.py
        class Job:
            def start(self): ...
        def run(): ...
        #: queue.py
        from jobs import Job, run
        def plan(job: Job):
            return job.start, run
        def count(start):
            return start
        #: race.py
        def race(run, clock):
            return run, clock.start
    """)
    assert usages(repo, "Job.start") == usages(repo, "run") == [("queue.py", "plan", [3])]


@pytest.mark.parametrize(("text", "place"), [("toPath", "8,9"), ("mount.toPath", "8,9"), ("X-Real-Path", 9)])
def test_what_is_no_symbol_is_refused_with_the_lines_that_write_it(repo, text, place):
    assert f"src/app.ts:{place} mount" in refusal(repo.write(ROUTER), text)


@pytest.mark.parametrize("text", ['is"Strict', "(?", "a AND NOT", "Route.", "*"])
def test_no_character_of_the_text_is_syntax(repo, text):
    assert " is in:" not in refusal(repo.write(ROUTER), text)


def test_a_field_is_a_symbol_with_usages(repo):
    repo.write(ROUTER)
    for reference in ("Route.isStrict", "src/router.ts::Route.isStrict"):
        found = repo.call("investigate", action="symbol", symbol=reference)
        assert (found["kind"], [usage["symbol"] for usage in found["usages"]]) == ("field", ["mount"])
    assert "names no symbol" in refusal(repo, "Route.isLoose")


def test_files_that_were_not_read_are_counted_and_a_larger_budget_reads_them(repo):
    users = {f"user{n}.py": f"def use{n}():\n    return MOST_ROWS\n" for n in range(14)}
    repo.write({"limits.py": "MOST_ROWS = 9\n", **users})
    assert "5 files that may name it" in repo.text("investigate", action="symbol", symbol="MOST_ROWS", budget=1000)
    assert len(usages(repo, "MOST_ROWS")) == 14


def test_a_half_done_rename_is_shown_until_it_is_done(repo):
    repo.write(ROUTER).commit()
    repo.call("workspace")
    repo.replace("src/router.ts", "loosePath", "trimmedPath")
    left = repo.call("investigate", action="change")["leftovers"]
    assert [(it["name"], it["path"], it["lines"]) for it in left] == [
        ("loosePath", "src/app.ts", [line]) for line in (3, 8, 12)
    ]
    assert "- loosePath: src/app.ts:8 mount" in repo.text("investigate", action="change")
    assert 'action="history"' in refusal(repo, "loosePath")
    repo.replace("src/app.ts", "loosePath", "trimmedPath")
    assert repo.call("investigate", action="change")["leftovers"] == []


def test_a_name_that_is_still_defined_is_no_leftover(repo):
    repo.write(ROUTER).commit()
    repo.write({"src/other.ts": None})
    assert repo.call("investigate", action="change")["leftovers"] == []


def test_a_name_that_lives_on_as_a_field_is_no_leftover(repo):
    code = "class Cache:\n    max_age = prop()\n\n\ndef age(cache):\n    return cache.max_age\n"
    repo.write({"cache.py": code, "cache.pyi": "class Cache:\n    def max_age(self) -> int: ...\n"}).commit()
    assert repo.write({"cache.pyi": None}).call("investigate", action="change")["leftovers"] == []


def test_a_method_of_one_word_is_not_looked_for(repo):
    user = "package p\n\nfunc Wait(ctx context.Context) {\n\t<-ctx.Done()\n}\n"
    repo.write({"wait.go": user, "job.go": "package p\n\ntype job struct{}\n\nfunc (j job) Done() {}\n"}).commit()
    assert repo.write({"job.go": None}).call("investigate", action="change")["leftovers"] == []


def test_a_local_of_the_same_name_is_no_leftover(repo):
    users = "def own():\n    real_ip = 1\n    return real_ip\ndef caller():\n    real_ip = net.real_ip()\n"
    repo.write({"users.py": users, "net.py": "def real_ip(): ...\n"}).commit()
    left = repo.write({"net.py": ""}).call("investigate", action="change")["leftovers"]
    assert [it["symbol"] for it in left] == ["caller"]


def test_what_the_change_says_of_an_old_name_is_no_leftover(repo):
    user = 'def use():\n    """See parse_tags."""\n'
    repo.write({"a.py": f"{user}def parse_tags(): ...\n"}).commit()
    repo.write({"a.py": f'{user}    warn("parse_tags was removed")\n    warn(f"{{parse_tags()}}")\n'})
    assert [it["lines"] for it in repo.call("investigate", action="change")["leftovers"]] == [[2, 4]]


def test_a_test_that_calls_it_is_written_once(shop):
    assert shop.text("investigate", action="symbol", symbol="Cart.total").count("test_empty_cart_is_free") == 1


def test_a_go_type_is_headed_with_its_kind_once(repo):
    repo.write({"cart.go": "package shop\n\ntype Cart struct{}\n"})
    assert repo.text("investigate", action="symbol", symbol="Cart").count("struct") == 1
