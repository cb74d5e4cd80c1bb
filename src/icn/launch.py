"""The three installed commands.

Each imports its work late. A hook must not pay for the command line's imports, and a spawned index worker,
which imports the main module again, must not pay for the server's.
"""

import gc
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # more than the imports make, which are no garbage


def server() -> None:
    from icn.server import serve

    serve()


def command() -> None:
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        gc.disable()  # it would only sift what the imports made, in a process that ends within seconds
        from icn.hooks.main import main as hook

        hook()
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from icn.cli.main import main

    try:
        main()
    finally:
        gc.freeze()  # or the interpreter would sift them all, several times, as it ends


def explorer() -> None:
    from icn.cli.explore import main

    main()
