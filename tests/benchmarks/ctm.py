"""One CTM fit beside R's topicmodels: training perplexity and CPU time.

R runs twice: at its own default tolerances, and at the looser ones of the paper, which are ours.

python -m tests.benchmarks.ctm FOLDER_OF_COUNT_TABLES
"""

import argparse
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np

from motiflab.topics.ctm import EM_TOLERANCE, INNER_TOLERANCE, Corpus, fit_ctm

R_TOLERANCES = {"its defaults": (1e-6, 1e-4), "our tolerances": (INNER_TOLERANCE, EM_TOLERANCE)}
R_FITS = """
suppressMessages(library(topicmodels))
args <- commandArgs(TRUE)
counts <- as.matrix(read.table(args[1]))
for (seed in seq_len(as.integer(args[3]))) {
  control <- list(seed = seed, var = list(tol = as.numeric(args[4])), em = list(tol = as.numeric(args[5])))
  used <- system.time(model <- CTM(counts, as.integer(args[2]), control = control))
  cat(perplexity(model), used[["user.self"]] + used[["sys.self"]], "\\n")
}
"""


def ours(path, topics, seeds):
    table, rows = np.loadtxt(path), []
    for seed in range(seeds):
        start = time.process_time()
        fit = fit_ctm(Corpus.of(table), topics, np.random.default_rng(seed))
        rows.append((fit.perplexity, time.process_time() - start))
    return np.array(rows)


def theirs(*arguments):
    done = subprocess.run(
        ["Rscript", "-", *map(str, arguments)], input=R_FITS, capture_output=True, text=True, check=True
    )
    return np.loadtxt(done.stdout.splitlines(), ndmin=2)


def describe(rows):
    low, middle, high = np.percentile(rows[:, 0], (0, 50, 100))
    return f"perplexity {middle:.0f} ({low:.0f}-{high:.0f}) in {1000 * rows[:, 1].mean():,.1f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--r-seeds", type=int, default=3)
    args = parser.parse_args()
    fit_ctm(Corpus.of(np.ones((2, 2))), 2, np.random.default_rng(0))  # loads the kernel
    for path in sorted(args.folder.glob("*.tsv")):
        for topics in (2, 5, 10):
            here = ours(path, topics, args.seeds)
            print(f"{path.name}, {topics} topics: {describe(here)}", flush=True)
            for name, tolerances in R_TOLERANCES.items() if shutil.which("Rscript") and args.r_seeds else ():
                there = theirs(path, topics, args.r_seeds, *tolerances)
                print(
                    f"    R at {name}: {describe(there)}, {there[:, 1].mean() / here[:, 1].mean():,.0f} times as long"
                )


if __name__ == "__main__":
    main()
