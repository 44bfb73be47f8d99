"""What Ray costs: `summarize` on a local cluster of two workers, beside one process on the same two cores.

python benchmarks/cluster.py SMALL_FOLDER LARGER_FOLDER
"""

import argparse
import os
import statistics
import subprocess
import sys
import time

os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}  # loopback only

from ray.cluster_utils import Cluster


def summarize(folder, *options):
    line = [sys.executable, "-m", "codegloss", "summarize", folder, "--no-cache", "--format", "jsonl", *options]
    started = time.perf_counter()
    output = subprocess.run(line, capture_output=True, check=True).stdout
    return time.perf_counter() - started, output.splitlines()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs=2)
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()

    runs = {"one process": [summarize(each, "--model", arguments.model, "--threads=2") for each in arguments.folders]}
    head = {"num_cpus": 2, "node_ip_address": "127.0.0.1", "include_dashboard": False}
    cluster = Cluster(initialize_head=True, head_node_args=head)
    try:
        runs["Ray"] = [
            summarize(each, "--model", arguments.model, "--ray", cluster.address) for each in arguments.folders
        ]
    finally:
        cluster.shutdown()
    for name, results in runs.items():
        seconds, counts = [each for each, _ in results], [len(lines) for _, lines in results]
        slope, start = statistics.linear_regression(counts, seconds)
        print(f"{name}: {counts} functions in {[round(each, 1) for each in seconds]} s", end="; ")
        print(f"{start:.1f} s, then {1 / slope:.1f} a second")
    print("Equal output:", [lines for _, lines in runs["Ray"]] == [lines for _, lines in runs["one process"]])


if __name__ == "__main__":
    main()
