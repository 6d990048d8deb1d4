import argparse
import sys

from benchmarks import images, planning, table


def main() -> int:
    parser = argparse.ArgumentParser(prog="make bench")
    parser.add_argument("--only", choices=["planning", "images"], help="measure one group of rows")
    parser.add_argument("--no-push", action="store_true", help="leave out the two rows that need a registry")
    asked = parser.parse_args()
    # A child's peak memory is at least what this process had when it started it, so that row comes first.
    rows = planning.rows() if asked.only != "images" else []
    rows += images.rows(push=not asked.no_push) if asked.only != "planning" else []
    print(table.HEAD, *(row.line() for row in rows), sep="\n")
    return int(any(row.binding and not row.met for row in rows))


sys.exit(main())
