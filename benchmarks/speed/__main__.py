"""Time every feature over HTTP, on the command line and in the browser, and print a Markdown table."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import (
    browser_paths,
    coding_paths,
    command_paths,
    data_paths,
    dimensions,
    figure_paths,
    finding_paths,
    heavy_paths,
    peers,
    stall_paths,
    write_paths,
)
from benchmarks.tables import print_head, print_row
from tests.support.databases import POSTGRES_URL, scratch_database
from tests.support.server import Server

GROUPS = {
    group.__name__: group
    for group in (
        coding_paths.cycles,
        coding_paths.reopened,
        coding_paths.veteran,
        coding_paths.teams,
        coding_paths.polls,
        data_paths.imports,
        data_paths.largest_import,
        data_paths.draws,
        data_paths.exports,
        data_paths.copies,
        figure_paths.figures,
        figure_paths.other_questions,
        figure_paths.stateless,
        dimensions.dimensions,
        finding_paths.findings,
        write_paths.writes,
        stall_paths.stalls,
        heavy_paths.long_texts,
        heavy_paths.large_codeframes,
        heavy_paths.thin_crowd,
        heavy_paths.largest_annex,
        command_paths.restarts,
        command_paths.commands,
        command_paths.readers,
        browser_paths.pages,
        browser_paths.screens,
    )
}


def measure(names, sizes, postgres_url):
    """Each group gets a new server and database."""
    for name in names:
        with (
            tempfile.TemporaryDirectory() as folder,
            scratch_database(Path(folder), postgres_url) as url,
            Server(url) as server,
        ):
            for measurement in GROUPS[name](server, sizes):
                print(f"{measurement.path}: {show(measurement.value, measurement.unit)}", file=sys.stderr)
                yield measurement


def show(value, unit):
    if unit != "s":
        return f"{value:,.0f} {unit}"
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.{1 if value < 0.1 else 0}f} ms"


def beside_peer(row, by_peers):
    """The peer's figure, and the lead over it on each database."""
    peer, unit = row[0].peer, row[0].unit
    if peer not in by_peers:
        return ["", ""]
    name, value = by_peers[peer]
    leads = [each.value / value if unit == "cycles/s" else value / each.value for each in row]
    return [f"{name}: {show(value, unit)}", "; ".join(f"{lead:.1f}×" for lead in leads)]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="TEST_POSTGRES_URL adds a PostgreSQL column."
    )
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--quick", action="store_true", help="leave out the 1,000,000-item inputs")
    parser.add_argument("--potato", nargs=2, metavar=("DRIVER", "VENV"), help="time Potato in the same run")
    options = parser.parse_args()
    sizes = [10_000, 100_000] if options.quick else [10_000, 100_000, 1_000_000]

    by_peers = peers.potato(*options.potato) if options.potato else {}
    if "stateless" in options.only:
        by_peers |= peers.scipy(sizes)
    databases = {"SQLite": None} | ({"PostgreSQL": POSTGRES_URL} if POSTGRES_URL else {})
    columns = [list(measure(options.only, sizes, url)) for url in databases.values()]
    print_head("Path", *databases, "Peer", "Lead")
    for row in zip(*columns, strict=True):
        print_row(row[0].path, *(show(each.value, each.unit) for each in row), *beside_peer(row, by_peers))


if __name__ == "__main__":
    main()
