"""Registering ICN in a client, checking that, and taking exactly that back. No hook imports this."""
