"""The actions of `memory`: reading and maintaining what was recorded."""
