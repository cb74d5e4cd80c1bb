#!/bin/sh
# Open the explorer from a fresh clone. The first run installs ICN into .venv beside this script.
# Arguments go to icn-explore, and the current folder is the repository that it shows.
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
venv="$here/.venv"

explorer() {
    for candidate in "$venv/bin/icn-explore" "$venv/Scripts/icn-explore.exe"; do
        if [ -x "$candidate" ]; then exec "$candidate" "$@"; fi
    done
}

explorer "$@"
for python in python3 python python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "Installing ICN into $venv (first run only)..." >&2
        "$python" -m venv "$venv" >&2
        bin="$venv/bin"
        [ -d "$bin" ] || bin="$venv/Scripts"
        "$bin/python" -m pip install --quiet --disable-pip-version-check --editable "$here" >&2
        explorer "$@"
    fi
done
echo "ICN needs Python 3.11 or later, and none is on PATH. Install one and try again." >&2
exit 1
