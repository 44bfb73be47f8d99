"""Throughput beside llama.cpp and transformers: the same base model, token counts and cores, in one run.

python benchmarks/speed.py FOLDER --llama-bench llama-batched-bench --gguf smollm2-q8.gguf
"""

import argparse
import json
import random
import resource
import subprocess
import time
from statistics import mean

from codegloss.api.session import Session
from codegloss.api.summarize import functions_under
from codegloss.errors import ignore
from codegloss.runtime.folders import ModelFolder
from codegloss.settings import Settings


def ours(arguments, functions, interpreter):
    settings = Settings(arguments.model, interpreter, context=arguments.context, cache=False, threads=arguments.threads)
    session = Session(settings, [arguments.folder])
    session.model.lanes(len(functions))  # loads the model; the peers' loading is not timed either
    session.job(functions[0])
    started = time.perf_counter()
    summaries = list(session.summaries(functions))
    return len(functions) / (time.perf_counter() - started), summaries


def llama_cpp(arguments, prompt, generated):
    """Return its best rate over several batch sizes."""
    options = f"-t {arguments.threads} -c 16384 -fa on -npp {prompt} -ntg {generated} -npl {arguments.batches}"
    command = [arguments.llama_bench, "-m", arguments.gguf, *options.split(), "--output-format", "jsonl"]
    output = subprocess.run(command, capture_output=True, text=True, check=True)
    rows = [json.loads(line) for line in (output.stdout + output.stderr).splitlines() if line.startswith("{")]
    return max(row["pl"] / row["t"] for row in rows)


def transformers(arguments, prompt, generated):
    """Return its best rate over both precisions and two batch sizes."""
    import torch

    from codegloss.training.network import load_base

    torch.set_num_threads(arguments.threads)
    rates = []
    for dtype, batch in ((torch.float32, 16), (torch.bfloat16, 16), (torch.bfloat16, 32)):
        model = load_base(ModelFolder.find(arguments.model).base(), dtype)
        ids = torch.randint(100, 40000, (batch, prompt))
        model.generate(ids[:1, :8], max_new_tokens=2)
        started = time.perf_counter()
        model.generate(ids, max_new_tokens=generated, min_new_tokens=generated, do_sample=False)
        rates.append(batch / (time.perf_counter() - started))
    return max(rates)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--llama-bench", required=True)
    parser.add_argument("--gguf", required=True)
    parser.add_argument("--model", default="default")
    parser.add_argument("--functions", type=int, default=200)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--batches", default="8,16,32")
    parser.add_argument("--context", action=argparse.BooleanOptionalAction, default=True)
    arguments = parser.parse_args()

    functions = functions_under([arguments.folder], [], ignore)
    start = random.Random(0).randrange(max(1, len(functions) - arguments.functions))
    functions = functions[start : start + arguments.functions]
    one_pass, summaries = ours(arguments, functions, "none")
    both_stages, _ = ours(arguments, functions, "attention")
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    prompt = round(mean(summary.prompt_tokens for summary in summaries))
    generated = round(mean(summary.draft_tokens for summary in summaries))
    peer = llama_cpp(arguments, prompt, generated)
    rates = {
        "codegloss, one pass": one_pass,
        "codegloss, both stages": both_stages,
        "llama.cpp, one pass": peer,
        "transformers, one pass": transformers(arguments, prompt, generated),
    }
    print(f"{len(functions)} functions, {prompt} prompt and {generated} generated tokens; our peak {memory:.2f} GB")
    for name, rate in rates.items():
        print(f"{name:24}{rate:6.2f} functions a second{rate / peer:6.2f}x")


if __name__ == "__main__":
    main()
