"""The five tools: a request in, a reply out. The server and the command line share all of it."""
