import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nbgui.data.infer.order import listing_order
from nbgui.engine.prediction import predict
from nbgui.project.edits import with_info
from nbgui.project.file import Project, load_project, save_project
from nbgui.project.opening import open_text
from nbgui.project.trained import train_state
from nbgui.reports.data_tables import column_sort_keys


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree|Don't know",
        "Very dissatisfied|Somewhat dissatisfied|Neutral|Somewhat satisfied|Very satisfied",
        "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
        "Very difficult|Difficult|Easy|Very easy",
        "Never|Rarely|Sometimes|Often|Always",
        "Poor|Fair|Good|Very good|Excellent",
        "Mon|Tue|Fri|Sun",
        "January|April|May|December",
        "low|med|high|vhigh",
        "1 - not at all|2|3|10 - very much",
        "Under 18|18-24|25-34|65+|Prefer not to say",
        "Less than $5,000|$5,000 to $19,999|$100,000 or more",
        "6 months|1 year|2 years|10 years",
        "Cool|Hot|Mild",
        "blue|high|low",
    ],
)
def test_words_are_listed_in_their_order(scale):
    labels = sorted(scale.split("|"), key=str.casefold)
    assert "|".join(labels[at] for at in listing_order(labels)) == scale


def test_an_own_order_is_saved_and_changes_no_result(tmp_path):
    state = open_text("risk,y\nlow,low\nhigh,high\nmedium,medium\nlow,high\nmedium,low\nhigh,medium\n").state
    guessed, own = (train_state(each) for each in (state, with_info(state, "risk", order=("Medium", "high"))))
    assert guessed.model.fields["risk"].choices == ("low", "medium", "high")
    assert guessed.model.classes == own.model.classes == ("high", "low", "medium")
    first, second = (predict(each.model, state.table).posterior for each in (guessed, own))
    assert_array_equal(first.log_joint, second.log_joint)
    assert_array_equal(first.winners, second.winners)
    save_project(Project(own.state, own.model), tmp_path / "p.nbgui")
    loaded = load_project(tmp_path / "p.nbgui").state
    assert train_state(loaded).model.fields["risk"].choices == ("medium", "high", "low")
    assert np.argsort(column_sort_keys(loaded.table["risk"]), kind="stable").tolist() == [2, 4, 1, 5, 0, 3]
