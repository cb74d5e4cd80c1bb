"""A small project that many tests record on."""

SHOP = """
    #: shop/cart.py
    from shop.gateway import charge


    class Cart:
        def total(self, items):
            return sum(item.price * item.count for item in items if item.count > 0)

        def checkout(self, items):
            return charge(self.total(items), retries=0)
    #: shop/gateway.py
    def charge(amount, retries):
        reply = post("/charge", amount=amount, retries=retries, timeout=30)
        return reply.receipt


    def refund(receipt):
        return post("/refund", receipt=receipt.id, reason=receipt.reason)
    #: shop/invoice.py
    class Invoice:
        def total(self):
            return self.net + self.tax
    #: tests/test_cart.py
    from shop.cart import Cart


    def test_empty_cart_is_free():
        assert Cart().total([]) == 0
"""
