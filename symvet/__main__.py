"""`python -m symvet` is the `symvet` command."""

from symvet.cli import main

if __name__ == "__main__":
    main()
