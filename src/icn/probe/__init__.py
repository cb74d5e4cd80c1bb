"""`icn probe`: run a Python command, and keep the calls that it makes."""
