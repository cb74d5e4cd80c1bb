"""A call on a receiver of unknown type is matched by name, unless the match is all but sure to be wrong."""

import pytest

GO = """package shop
type Cart struct{}
func (c Cart) String() string { return "" }
func (c Cart) Total() int { return 0 }
func Ship() {}
func use(get Getter) {
    for item := range unknown() { item.String(); item.Total(); item.Ship() }
}
"""
RUBY = """class Cart
  def each; end
  def total; end
end
def use(item)
  item.each { |line| line.total }
end
"""


@pytest.mark.parametrize(("path", "source", "guess"), [("cart.go", GO, "Cart.Total"), ("cart.rb", RUBY, "Cart.total")])
def test_only_the_telling_name_is_matched(repo, path, source, guess):
    callees = repo.write({path: source}).call("investigate", action="symbol", symbol="use")["callees"]
    assert [(callee["symbol"], callee["certain"]) for callee in callees] == [(guess, False)]


def test_a_strings_method_is_not_a_function_of_a_module_that_the_caller_never_imports(repo):
    repo.write({"wire.py": "def encode(event): ...\n", "other.py": "def use(text):\n    return text.encode()\n"})
    assert repo.call("investigate", action="symbol", symbol="encode")["callers"] == []
