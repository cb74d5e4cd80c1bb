"""`python -m icn` is the `icn` command, for when the scripts folder is not on PATH."""

from icn.launch import command

if __name__ == "__main__":
    command()
