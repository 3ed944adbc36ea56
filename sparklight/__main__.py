"""`python -m sparklight` is the `sparklight` command."""

from sparklight.cli import main

if __name__ == "__main__":
    main()
