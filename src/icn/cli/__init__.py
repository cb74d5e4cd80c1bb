"""The `icn` command: parse a request, call one function, print."""
