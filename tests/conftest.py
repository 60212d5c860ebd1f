import os

import pytest


@pytest.fixture(params=["the same name", "a symbolic link", "a hard link", "a linked folder"])
def alias(request):
    """Gives a file another name, in each way that there is."""
    if "link" in request.param and os.name != "posix":
        pytest.skip("needs links")

    def name_for(path):
        other = path.with_stem("alias")
        if request.param == "a symbolic link":
            other.symlink_to(path)
        elif request.param == "a hard link":
            other.hardlink_to(path)
        elif request.param == "a linked folder":
            path.with_name("linked").symlink_to(path.parent)
            return path.with_name("linked") / path.name
        else:
            return path
        return other

    return name_for
