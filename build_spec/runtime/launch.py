"""The bundle's entry point."""

import multiprocessing
import sys

from build_spec.runtime.surroundings import prepare

if __name__ == "__main__":
    prepare()
    multiprocessing.freeze_support()
    if sys.argv[1:] == ["--check-libraries"]:
        from build_spec.runtime.libraries import check_libraries

        check_libraries()
    else:
        from nbgui.cli import main

        main()
