"""The three installed commands.

Each imports its work late. A hook must not pay for the command line's imports, and a spawned index worker,
which imports the main module again, must not pay for the server's.
"""

import gc
import sys


def server() -> None:
    from icn.server import serve

    serve()


def command() -> None:
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        gc.disable()  # it would only sift what the imports made, in a process that ends within seconds
        from icn.hooks.main import main as hook

        hook()
        return
    from icn.cli.main import main

    main()


def explorer() -> None:
    from icn.cli.explore import main

    main()
