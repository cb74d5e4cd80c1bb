"""Questions that go further than one edge."""

from icn.code.index import graph


def test_a_call_by_name_means_the_nearest_copy(repo, index):
    store = "class Store:\n    def flush(self): ...\n"
    repo.write({"shop/store.py": store, "blog/store.py": store, "shop/jobs/run.py": "def run(it):\n    it.flush()\n"})
    index.refresh()
    blog, shop = graph.find(index, "flush")
    assert [(item.symbol.name, item.certain) for item in graph.callers(index, shop)] == [("run", False)]
    assert graph.callers(index, blog) == []
    assert graph.unresolved_calls(index, "flush") == 1
    assert [edge.target for edge in graph.all_edges(index) if edge.kind == "CALLS"] == [shop.id]


def test_a_shared_wrapper_does_not_make_every_test_reach_a_function(repo, index):
    repo.write("""
        #: shop.py
        def logged(function):
            def wrapper():
                return function()
            return wrapper

        @logged
        def pay(): ...

        @logged
        def ship(): ...
        #: test_shop.py
        from shop import pay, ship

        def test_pay():
            pay()

        def test_ship():
            ship()
    """)
    index.refresh()

    def names(question, name):
        return [item.symbol.name for item in question(index, graph.find(index, name)[0])]

    assert names(graph.callers, "pay") == ["test_pay", "logged.wrapper"]
    assert names(graph.tests_reaching, "pay") == ["test_pay"]
    assert names(graph.tests_reaching, "wrapper") == ["test_pay", "test_ship"]


def test_a_method_called_on_two_classes_may_run_the_overrides_of_either(repo, index):
    repo.write("""
        #: stores.py
        class Store:
            def save(self): ...
        class Disk(Store): ...
        class Memory(Store):
            def save(self): ...

        def mirror(disk: Disk, other: Store):
            disk.save()
            other.save()

        def keep(disk: Disk):
            disk.save()
    """)
    index.refresh()
    (override,), (mirror,) = graph.find(index, "Memory.save"), graph.find(index, "mirror")
    assert [item.symbol for item in graph.callers(index, override)] == [mirror]
    assert [item.symbol.name for item in graph.callees(index, mirror)] == ["Store.save", "Memory.save"]


def test_a_test_surely_reaches_a_function_if_any_of_its_ways_is_sure(repo, index):
    repo.write("""
        #: shop.py
        def pay(): ...
        def buy():
            pay()
        def rent():
            pay()
        #: test_shop.py
        from shop import buy, pay, rent

        def test_beside():
            print(buy)
            rent()

        def test_further():
            print(pay)
            buy()

        def test_unsure():
            print(buy)
    """)
    index.refresh()
    found = [(item.symbol.name, item.certain) for item in graph.tests_reaching(index, graph.find(index, "pay")[0])]
    assert found == [("test_further", True), ("test_beside", True), ("test_unsure", False)]
