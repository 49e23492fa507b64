"""The same entry point as `translator train`."""

import sys

from translator.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
