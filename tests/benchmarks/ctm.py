"""One CTM fit beside R's topicmodels: training perplexity and CPU time.

Both run twice: at their default tolerances, and at the looser ones of the paper, which the GAs use.

python -m tests.benchmarks.ctm FOLDER_OF_COUNT_TABLES
"""

import argparse
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np

from motiflab.topics.ctm import EM_TOLERANCE, FINE_TOLERANCE, INNER_TOLERANCE, Corpus, fit_ctm

TOLERANCES = {"defaults": (FINE_TOLERANCE, (1e-6, 1e-4)), "loose": (EM_TOLERANCE, (INNER_TOLERANCE, EM_TOLERANCE))}
R_FITS = """
suppressMessages(library(topicmodels))
args <- commandArgs(TRUE)
counts <- as.matrix(read.table(args[1]))
for (seed in seq_len(as.integer(args[3]))) {
  control <- list(seed = seed, var = list(tol = as.numeric(args[4])), em = list(tol = as.numeric(args[5])))
  used <- system.time(model <- CTM(counts, as.integer(args[2]), control = control))
  cat("\\nfit", perplexity(model), used[["user.self"]] + used[["sys.self"]], "\\n")
}
"""


def ours(path, topics, seeds, tolerance):
    table, rows = np.loadtxt(path), []
    for seed in range(seeds):
        start = time.process_time()
        fit = fit_ctm(Corpus.of(table), topics, np.random.default_rng(seed), tolerance)
        rows.append((fit.perplexity, time.process_time() - start))
    return np.array(rows)


def theirs(*arguments):
    done = subprocess.run(
        ["Rscript", "-", *map(str, arguments)], input=R_FITS, capture_output=True, text=True, check=True
    )
    fits = [line for line in done.stdout.splitlines() if line.startswith("fit ")]  # R prints its warnings there too
    return np.loadtxt(fits, usecols=(1, 2), ndmin=2)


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
            for name, (tolerance, r_tolerances) in TOLERANCES.items():
                here = ours(path, topics, args.seeds, tolerance)
                line = f"{path.name}, {topics} topics, {name}: {describe(here)}"
                if shutil.which("Rscript") and args.r_seeds:
                    there = theirs(path, topics, args.r_seeds, *r_tolerances)
                    line += f"; R {describe(there)}, {there[:, 1].mean() / here[:, 1].mean():,.0f} times as long"
                print(line, flush=True)


if __name__ == "__main__":
    main()
