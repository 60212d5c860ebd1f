"""Files of word vectors that are refused."""

import pytest

from nbgui.errors import NbguiError
from tests.engine.likelihoods.columns import fitted


def test_a_file_whose_vectors_have_no_dimensions_is_refused(tmp_path):
    path = tmp_path / "empty.vec"
    path.write_text("2 0\ngood \nbad \n")
    with pytest.raises(NbguiError, match=r"empty\.vec"):
        fitted(f"text:vectors=embedding,file={path}", ["good", "bad"], "a b")
