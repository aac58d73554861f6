"""Record today's homework as an edition: `python -m lessons_lib.grading.editions NAME`."""

import argparse
import sys

from lessons_lib.grading.homework.editions import record


def main() -> None:
    parser = argparse.ArgumentParser("python -m lessons_lib.grading.editions")
    parser.add_argument("name", metavar="NAME", help="such as 2027-spring")
    try:
        written = record(parser.parse_args().name)
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")
    print("\n".join(f"Wrote {path}" for path in written) or "Every cell is recorded already.")


if __name__ == "__main__":
    main()
