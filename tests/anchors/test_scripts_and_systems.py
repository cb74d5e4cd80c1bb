"""C, C++, Ruby, PHP, Swift and Bash through a real record and real edits, with what each grammar finds hard."""

import pytest

from support.stories import Story, check_story

STORIES = {
    "c": Story(
        "pay.c",
        "charge",
        "PAY_API int charge(struct order *order) {\n#ifdef FAST\n  if (ready) {\n#else\n  if (slow) {\n#endif\n"
        "    int total[] = {order->amount - 30};\n    return send(total);\n  }\n}\n",
        {"30}": "30, /* why */ }", "if (slow) {": "if(slow){ // why", "#ifdef": "#  ifdef"},
        (("30", "60"), ("amount", "price"), ("slow", "late"), ("FAST", "SAFE"), ("PAY_API", "PAY_OLD")),
    ),
    "c that half parses": Story(
        "pay.c",
        "charge",
        "WRAP(int, =>) oops ) ;\n\nint charge(struct order *order) {\n  READ(const char *, order) = 0;\n"
        "  int total = order->amount - 30;\n  return send(total);\n}\n",
        {"30;": "30;  // why", "int total": "int\n    total"},
    ),
    "c macro": Story(
        "pay.h",
        "CHARGE",
        "#define CHARGE(o) do { /* once */ \\\n  send((o)->amount - 30); \\\n} while (0)\n",
        {"once": "why", "#define": "#  define", "; \\\n}": ";}", "(0)": "(0) // why"},
    ),
    "cpp": Story(
        "pay.cc",
        "Pay.Charge",
        "namespace shop {\nint Pay::Charge(Order& order) LOCKS_EXCLUDED(mu_) {\n"
        '  auto total = Sum{order.amount - 30};\n  return send(total, "a\\tb\\n");\n}\n}\n',
        {"30};": "30,};  // why", "Order& ": "Order &", "\\tb": '\\t"\n  "b'},
    ),
    "cpp test": Story(
        "pay_test.cc",
        "charges once",
        'TEST_CASE("charges once", "[pay]") {\n  int total = order.amount - 30;\n  CHECK(send(total));\n}\n',
        {"30;": "30;  // why", '", "': '",\n  "'},
    ),
    "ruby": Story(
        "pay.rb",
        "Pay.charge",
        "class Pay\n  def charge(order)\n    total = [order.amount - 30]\n    send(total, 'a')\n  end\nend\n",
        {"30]": "30,] # why", "send(total, 'a')": 'send total, "a"'},
    ),
    "php": Story(
        "pay.php",
        "Pay.charge",
        "<?php\nclass Pay {\n  function charge($order) {\n    $total = [$order->amount - 30];\n"
        "    return send($total, 'a');\n  }\n}\n",
        {"30];": "30,]; // why", "'a')": '"a",)', "  function": "  /** Why. */\n  function"},
    ),
    "swift": Story(
        "Pay.swift",
        "Pay.charge",
        "extension Pay {\n#if DEBUG\n  func charge(_ order: Order) {\n    let total = [order.amount - 30]\n"
        "    send(total)\n  }\n#endif\n}\n",
        {"30]": "30,] // why", "(total)": "(\n      total\n    );"},
    ),
    "bash": Story(
        "pay.sh",
        "pay.charge",
        'pay::charge() {\n  local total=$((amount - 30))\n  send "$total"\n}\n',
        {"pay::charge() {": "function pay::charge { # why", "  send": "\tsend \\\n"},
    ),
    "bats": Story(
        "pay.bats",
        "charges once",
        '@test "charges once" {\n  local total=$((amount - 30))\n  run send "$total"\n}\n',
        {'" {': '" { # why', "  run": "\n\trun"},
    ),
}


@pytest.mark.parametrize("story", STORIES.values(), ids=STORIES)
def test_each_kind_of_edit_gets_its_status(repo, story):
    check_story(repo, story)


def test_swapped_parameters_need_review_though_only_a_hidden_branch_shows_it(check_cascade):
    code = """
        #: pay.c
        int charge(int paid, int owed) {  // <- memory
        #ifdef FAST
          if (ready) {
        #else
          if (paid > owed) {
        #endif
            return send(1);
          }
        }
    """
    check_cascade(code, code.replace("paid, int owed", "owed, int paid"), "NEEDS_REVIEW pay.c::charge")
