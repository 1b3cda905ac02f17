"""Potato's figures for the same jobs, from its driver, run now on this machine."""

import json
import subprocess
import sys

from benchmarks.speed.figure_paths import scipy_seconds

# Each job: the driver's name for it, the field that holds the figure, and the factor that gives our unit.
_JOBS = {
    "cycle 10000": ("cycle_1_coder_10k", "p50_ms", 1e-3),
    "cycle 100000": ("cycle_1_coder_100k", "p50_ms", 1e-3),
    "8 coders": ("cycle_8_coders_10k", "per_s", 1),
    "labels 10000": ("engine_cli_load_10k_items_and_predictions", "median_s", 1),
    "agreement 400": ("agreement_400_items", "median_s", 1),
    "agreement 10000": ("agreement_10000_items", "median_s", 1),
    "export 10000": ("export_10000_items_csv", "median_s", 1),
    "restart": ("start_existing_store", "median_s", 1),
    "idle memory": ("start_existing_store", "idle_rss_mb", 1),
}


def potato(driver, venv):
    phases = "start,cycle,export,engine,big"
    run = subprocess.run(
        [sys.executable, driver, "--venv", venv, "--phases", phases],
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    print(run.stdout, file=sys.stderr)
    first = {}
    for line in map(json.loads, run.stdout.splitlines()):
        first.setdefault(line["what"], line)
    return {job: ("Potato", first[what][field] * factor) for job, (what, field, factor) in _JOBS.items()}


def scipy(sizes):
    return {f"scipy {size}": ("SciPy, one kappa", scipy_seconds(size)) for size in sizes[:2]}
