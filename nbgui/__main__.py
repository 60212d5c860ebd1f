"""``python -m nbgui``, for where pip's folder of scripts is not on the path."""

from nbgui.cli import main

if __name__ == "__main__":
    main()
