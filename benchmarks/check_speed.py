"""Time the exact rules against pydoclint on a package with NumPy-style docstrings, and compare what they find.

python benchmarks/check_speed.py PACKAGE_FOLDER [PYDOCLINT]
"""

import json
import re
import subprocess
import sys
import time
from collections import Counter

PEER_OPTIONS = "--style numpy -q --show-filenames-in-every-violation-message True"
PEER_KINDS = {"DOC101": "param", "DOC102": "param", "DOC103": "param", "DOC202": "return"}


def timed(command):
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    return time.perf_counter() - started, done


def main(package, pydoclint="pydoclint"):
    ours = [sys.executable, "-m", "codegloss", "check", "--no-mismatch", "--format", "jsonl", package]
    runs = [(timed(ours), timed([pydoclint, *PEER_OPTIONS.split(), package])) for _ in range(3)]
    (our_time, our_run), (peer_time, peer_run) = (min(each, key=lambda run: run[0]) for each in zip(*runs, strict=True))
    print(f"codegloss {our_time:.2f} s, pydoclint {peer_time:.2f} s: {peer_time / our_time:.1f} times as fast")
    findings = map(json.loads, our_run.stdout.splitlines())
    found = {(each["path"], each["line"], each["rule"].partition("-")[2]) for each in findings}
    violations = re.findall(r"(?m)^(.+?):(\d+): (DOC\d+)", peer_run.stdout + peer_run.stderr)
    peer = {(path, int(line), PEER_KINDS[code]) for path, line, code in violations if code in PEER_KINDS}
    for label, places in (("both", found & peer), ("codegloss only", found - peer), ("pydoclint only", peer - found)):
        print(f"{label}: {dict(Counter(kind for *_, kind in places))}")
    print(
        "rules that we lack:", dict(sorted(Counter(code for *_, code in violations if code not in PEER_KINDS).items()))
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
