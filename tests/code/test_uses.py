"""REFERENCES edges: what code uses without calling it."""

import pytest

from icn.code.index import graph
from icn.code.index.uses import Uses

# In each, `run` reads the constant LIMIT and the field `size`, and passes `helper` on. `unread` is only in a string.
SOURCES = {
    "a.py": """LIMIT = 1
def helper(): pass
def unread(): pass
class Box:
    def __init__(self):
        self.size = 0
    def run(self, pool):
        pool.go(helper, "unread", unread=1)
        return self.size + LIMIT
""",
    "a.go": """package a
const LIMIT = 1
func helper() {}
func unread() {}
type Box struct { size int }
func (b *Box) run(pool Pool) int {
    pool.Go(helper, "unread")
    return b.size + LIMIT
}
""",
    "a.ts": """const LIMIT = 1
function helper() {}
function unread() {}
class Box {
  size = 0
  run(pool) {
    pool.go(helper, "unread", { unread: 1 })
    return this.size + LIMIT
  }
}
""",
    "a.rs": """const LIMIT: i32 = 1;
fn helper() {}
fn unread() {}
struct Box { size: i32 }
impl Box {
    fn run(&self, pool: Pool) -> i32 {
        pool.go(helper, "unread");
        self.size + LIMIT
    }
}
""",
    "Box.java": """class Box {
    static final int LIMIT = 1;
    int size;
    int unread;
    static void helper() {}
    int run(Pool pool) {
        pool.go(Box::helper, "unread");
        return size + LIMIT;
    }
}
""",
    "Box.cs": """class Box {
    const int LIMIT = 1;
    int size;
    int unread;
    static void helper() {}
    int run(Pool pool) {
        pool.Go(helper, "unread");
        return this.size + LIMIT;
    }
}
""",
    "a.kt": """const val LIMIT = 1
fun helper() {}
fun unread() {}
class Box {
    var size = 0
    fun run(pool: Pool): Int {
        pool.go(::helper, "unread")
        return this.size + LIMIT
    }
}
""",
    "a.swift": """let LIMIT = 1
func helper() {}
func unread() {}
class Box {
    var size = 0
    func run(pool: Pool) -> Int {
        pool.go(helper, "unread")
        return self.size + LIMIT
    }
}
""",
    "a.c": """#define LIMIT 1
struct Box { int size; };
void helper(void) {}
void unread(void) {}
int run(struct Box *box) {
    go(helper, "unread");
    return box->size + LIMIT;
}
""",
    "a.cpp": """const int LIMIT = 1;
void helper() {}
void unread() {}
class Box {
    int size;
    int run() {
        go(&helper, "unread");
        return this->size + LIMIT;
    }
};
""",
    "a.php": """<?php
const LIMIT = 1;
function helper() {}
function unread() {}
class Box {
    private $size = 0;
    function run($pool) {
        $pool->go(helper(...), "unread");
        return $this->size + LIMIT;
    }
}
""",
    "a.rb": """LIMIT = 1
def helper; end
def unread; end
class Box
  def initialize
    @size = 0
  end
  def run(pool)
    pool.go(helper, "unread")
    @size + LIMIT
  end
end
""",
}


@pytest.mark.parametrize("path", SOURCES)
def test_constants_fields_and_passed_functions_are_found(repo, path):
    repo.write({path: SOURCES[path]})
    with repo.session() as call:
        index = call.open().index
        (run,), (helper,) = graph.find(index, "run"), graph.find(index, "helper")
        used = {it.symbol.short_name.lstrip("@$") for it in Uses(index).on_lines(path, range(run.line, 99))}
        assert used - {"helper", "Box"} == {"LIMIT", "size"}
        assert [it.symbol for it in graph.callers(index, helper)] == [run]


def test_a_passer_is_an_uncertain_caller_and_a_local_of_its_name_is_none(repo):
    source = (
        "def job(): pass\n\ndef start(pool):\n    pool.submit(job)\n\ndef other(pool, job):\n    pool.submit(job)\n"
    )
    reply = repo.write({"a.py": source}).call("investigate", action="symbol", symbol="job")
    assert [(it["symbol"], it["certain"]) for it in reply["callers"]] == [("start", False)]


def test_usages_leave_out_a_namesake(repo):
    repo.write(
        """
        #: a.py
        class Cart:
            max_items = 1
            def full(self):
                return self.max_items
        class Shelf:
            max_items = 2
            def crowded(self):
                return self.max_items
        def either(thing):
            return thing.max_items
        """
    )
    users = {it["symbol"] for it in repo.call("investigate", action="symbol", symbol="Cart.max_items")["usages"]}
    assert users >= {"Cart.full", "either"}
    assert "Shelf.crowded" not in users


LOMBOK = """
    #: U.java
    @Data class U {
      String nick;
      String hidden;
      String getHidden() { return ""; }
      String own() { return getNick(); }
    }
    #: Others.java
    @Data class Namesake { String nick; }
    class Heir extends U {}
    class Overrider extends U { String getNick() { return ""; } }
    @Data @Accessors(fluent = true) class Fluent { String tag; }
    #: Desk.java
    class Desk {
      String read(U u) { return u.getNick().trim(); }
      void write(U u) { u.setNick("a"); }
      String inherited(Heir u) { return u.getNick(); }
      Object passed() { return map(U::getNick); }
      String other(Namesake u, Overrider o) { return u.getNick() + o.getNick(); }
      String written(U u) { return u.getHidden(); }
      String fluent(Fluent it) { return it.tag(); }
    }
"""


def test_a_call_of_a_lombok_accessor_uses_its_field(repo):
    def users(field):
        return {it["symbol"] for it in repo.call("investigate", action="symbol", symbol=field)["usages"]}

    repo.write(LOMBOK)
    assert users("U.nick") == {"U.own", "Desk.read", "Desk.write", "Desk.inherited", "Desk.passed"}
    assert (users("U.hidden"), users("Fluent.tag")) == (set(), {"Desk.fluent"})


def test_a_field_behind_a_lombok_accessor_is_a_dependency(repo):
    repo.write(LOMBOK).commit()
    repo.call("workspace")
    rules = [
        repo.remember(summary, symbol, kind="invariant")
        for summary, symbol in (("Never null", "Desk.read"), ("Joins two names", "Desk.other"))
    ]
    repo.replace("U.java", "String nick;", 'String nick = "?";')
    assert [repo.memory(it)["changed_dependencies"] for it in rules] == [[{"path": "U.java", "symbol": "U.nick"}], []]
