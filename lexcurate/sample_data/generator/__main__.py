"""Command line: `python -m lexcurate.sample_data.generator OUT_DIR`."""

import argparse
from pathlib import Path

from lexcurate.sample_data.generator.workspace_files import write_workspace


def main() -> None:
    parser = argparse.ArgumentParser(description="Generate the sample workspace.")
    parser.add_argument("out_dir", type=Path, metavar="OUT_DIR", help="the folder to write; created if missing")
    write_workspace(parser.parse_args().out_dir)


if __name__ == "__main__":
    main()
