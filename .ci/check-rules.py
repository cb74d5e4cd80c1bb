"""Fail unless every rule in .icn/ that checks itself holds. It needs no history, so a shallow clone will do."""

import json
import subprocess
import sys

listing = [sys.executable, "-m", "icn", "memory", "list", "--status", "ACTIVE", "--limit", "500", "--json"]
reply = json.loads(subprocess.run(listing, stdout=subprocess.PIPE, check=True).stdout)
rules = [memory for memory in reply["memories"] if "check" in memory]
for rule in rules:
    places = "".join(f"\n  {it['path']}:{it['line']}" for it in rule["check"]["violations"])
    print(f"{rule['check']['status']} [{rule['id']}] {rule['title']} {rule['check']['reason']}{places}")
if not rules or len(reply["memories"]) < reply["total"]:
    sys.exit("The rules of .icn/ were not all listed.")
sys.exit(any(rule["check"]["status"] != "HOLDS" for rule in rules))
