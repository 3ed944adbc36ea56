"""`python -m sparklight.run` is `sparklight run`."""

import sys

from sparklight.cli import main

if __name__ == "__main__":
    main(["run", *sys.argv[1:]])
