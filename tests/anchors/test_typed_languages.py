"""Java, Go, Rust, Kotlin and C# through a real record and real edits, with what each grammar finds hard."""

import pytest

from support.stories import Story, check_story

USUAL = Story._field_defaults["changes"]

STORIES = {
    "java": Story(
        "Pay.java",
        "Pay.charge",
        "class Pay {\n  @Retry(3)\n  int charge(Order order) {\n    int[] total = {order.amount - 30};\n"
        "    return send(total, x -> x);\n  }\n}\n",
        {"30}": "30, /* why */ }", "  @Retry(3)\n ": "  /** Why. */\n  @Retry( 3 )", "x ->": "(x) ->"},
        (*USUAL, ("@Retry", "@Once"), ("int charge", "synchronized int charge")),
    ),
    "java constant": Story(
        "Pay.java",
        "Pay.LIMIT",
        "interface Pay {\n  int LIMIT = send(Order.amount - 30);\n}\n",
        {" = ": " =\n    ", ";": "; // why"},
    ),
    "java record": Story(
        "Pay.java",
        "Pay.Pay",
        "record Pay(Order order) {\n  Pay {\n    int total = order.amount - 30;\n    send(total);\n  }\n}\n",
        {"Pay {": "Pay\n  { // why"},
    ),
    "go": Story(
        "pay.go",
        "Pay.Charge",
        "package pay\n\nfunc (p *Pay) Charge(order Order) error {\n\ttotal := []int{order.amount - 30}\n"
        "\tdefer p.Close()\n\treturn send(total)\n}\n",
        {"30}": "30,\n\t} // why", "func": "// Charge says why.\nfunc", "(order Order)": "(\n\torder Order,\n)"},
        (*USUAL, ("defer", "go"), ("*Pay", "Pay")),
    ),
    "go struct": Story(
        "pay.go",
        "Pay",
        'package pay\n\ntype Pay struct {\n\tamount int `json:"a"`\n\tsend [30]Order\n}\n',
        {"amount int": "// Why.\n\tamount   int", "type Pay": "type (\nPay", "Order\n}": "Order\n}\n)"},
        (("30", "60"), ("amount", "price"), ('"a"', '"b"')),
    ),
    "go constant": Story(
        "pay.go",
        "Limit",
        "package pay\n\nconst Limit = send(amount - 30)\n",
        {"const Limit": "const (\n\tOther = 1\n\tLimit", "30)": "30) // why\n)"},
    ),
    "rust": Story(
        "pay.rs",
        "Pay.charge",
        "impl<T> Pay<T> {\n    #[inline]\n    pub fn charge(&self, order: &Order) -> Result<u8> {\n"
        "        let total = vec![order.amount - 30];\n"
        "        match ready() { true => send(total)?, _ => 0 }\n    }\n}\n",
        {"30]": "30,] // why\n", "    #[inline]": "    /// Why.\n    #[inline]\n    /// More.", "Order)": "Order,)"},
        (*USUAL, ("#[inline]", "#[cfg(unix)]"), (")?", ")"), ("&self", "&mut self")),
    ),
    "rust as rustfmt wraps it": Story(
        "pay.rs",
        "charge",
        "fn charge(order: Order) {\n    match order.kind {\n        Kind::A => send(|total| total.amount - 30),\n"
        "        _ => {}\n    }\n}\n",
        {"=> send(|total| total.amount - 30),": "=> {\n send(|total| {\n total.amount - 30\n })\n }"},
    ),
    "kotlin": Story(
        "Pay.kt",
        "Pay.charge",
        "class Pay\n  @Inject\n  constructor(val a: A) {\n  @Retry(3)\n  fun charge(order: Order): Int {\n"
        "    val total = listOf(order.amount - 30)\n    return when (mode) {\n      0b01 -> 1\n"
        "      in 2..9 -> send(total)\n      else -> 0\n    }\n  }\n}\n",
        {
            "30)": "30,) // why",
            "  @Retry": "  /** Why. */\n  @Retry",
            "Order)": "Order,\n  )",
            "1\n      in": "1\n\n  in",
        },
        (*USUAL, ("@Retry", "@Once"), ("0b01", "0x01 + 1"), ("in 2", "!in 2")),
    ),
    "kotlin property": Story(
        "Pay.kt",
        "Pay.limit",
        "class Pay {\n  val limit: Int\n    get() = send(order.amount - 30)\n}\n",
        {"Int\n    get()": "Int get()"},
    ),
    "kotlin extension": Story(
        "Pay.kt",
        "Order.charge",
        "fun Order.charge(total: Int) = send(amount - 30, total)\n",
        {" = ": " =\n  "},
    ),
    "csharp": Story(
        "Pay.cs",
        "Pay.Charge",
        "namespace Shop;\nclass Pay {\n  [Retry(3)]\n  int Charge(Order order) {\n"
        "    var total = new[] { order.amount - 30 };\n    return send(total, x => x);\n  }\n}\n",
        {
            "30 }": "30, } // why\n",
            "  [Retry": "  /// <summary>Why.</summary>\n  [Retry",
            "    return": "#region A\n    return",
            "x);": "x);\n#endregion",
        },
        (*USUAL, ("[Retry", "[Once")),
    ),
    "csharp property": Story(
        "Pay.cs",
        "Pay.Limit",
        "class Pay {\n  int Limit { get { var total = order.amount - 30; return send(total); } }\n}\n",
        {"{ get {": "\n  {\n    get // why\n    {\n"},
    ),
}


@pytest.mark.parametrize("story", STORIES.values(), ids=STORIES)
def test_each_kind_of_edit_gets_its_status(repo, story):
    check_story(repo, story)
