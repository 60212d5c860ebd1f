"""Starts the Naive Bayes Workbench from a checkout or a bundle."""

from nbgui.cli import main

if __name__ == "__main__":
    main()
