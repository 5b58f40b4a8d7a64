"""`python -m plakit` is the `plakit` command."""

from plakit.cli import main

if __name__ == "__main__":
    main(prog_name="plakit")
