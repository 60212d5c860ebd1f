"""Tables as books print them. Each expected posterior is Bayes' rule, written out from the printed numbers."""

import pytest
from scipy.stats import norm

from nbgui.assets import resource
from nbgui.engine.explain.explanation import explain
from nbgui.examples import examples
from nbgui.project.file import load_project, save_project
from nbgui.project.opening import open_file, open_text, printed_in_text
from nbgui.project.state import GivenState, TableState

ALARM = 0.002 * 0.95, 0.998 * 0.01
TEST = 0.008 * 0.98, 0.992 * 0.03
TENNIS = 9 / 14 * 2 / 9 * 3 / 9, 5 / 14 * 3 / 5 * 3 / 5
SUNNY = {"Outlook": "sunny", "Wind": "strong"}
CURVES = norm.pdf(10, 12, 3), norm.pdf(10, 7, 2)
POSITIVE = {"test": "positive"}
PRINTED = [
    ("State,Prior,P(alarm),P(no alarm)\nfire,0.002,0.95,0.05\nno fire,0.998,0.01,0.99", {"alarm": "alarm"}, ALARM),
    ("State,P(State),P(alarm | State)\nfire,0.2%,95%\nno fire,99.8%,1%", {"alarm": "yes"}, ALARM),
    (",fire,no fire\nP(fire),0.002,\nP(alarm | y),0.95,0.01", {"alarm": "yes"}, ALARM),
    ("| | a | b |\n|--|--|--|\n| P(C) | .002 | .998 |\n| P(alarm | C) | .95 | .01 |", {"alarm": "yes"}, ALARM),
    ("y,P(y),P(x=1|y)\n1,0.002,0.95\n0,0.998,0.01", {"x": "1"}, ALARM),
    ("P(fire) = 0.002\nP(alarm | fire) = 0.95\nP(alarm | ¬fire) = 0.01", {"alarm": "yes"}, ALARM),
    ("Quantity,Value\nP(fire),0.002\nP(alarm|fire),0.95\nP(alarm|no fire),0.01", {"alarm": "yes"}, ALARM),
    ("P(fire)\tP(alarm|fire)\tP(alarm|no fire)\n1/500\t0.95\t0.01", {"alarm": "yes"}, ALARM),
    ("P(cancer) = .008, P(¬cancer) = .992\nP(+|cancer) = .98, P(-|¬cancer) = .97", {"test": "+"}, TEST),
    ("Prevalence\t0.8%\nSensitivity\t98%\nSpecificity\t97%", POSITIVE, TEST),
    ("Table 2\n;ill;well\nBase rate;0,008;0,992\nP(positive);0,98;0,03\nP(negative);0,02;0,97", POSITIVE, TEST),
    ("Patient,Prior probability,P(positive)\nill,.008,.98\nwell,.992,.03", POSITIVE, TEST),
    (",Ill,Well,Total\nPositive,8,95,103\nNegative,2,895,897\nTotal,10,990,1000", POSITIVE, (8, 95)),
    (",Positive,Negative,Total\nIll,8,2,10\nWell,95,895,990\nTotal,103,897,1000", POSITIVE, (8, 95)),
    (",Ill,Well,Total\nPositive,.08,.1,.18\nNegative,.02,.8,.82\nTotal,.1,.9,1", POSITIVE, (8, 10)),
    (
        "Pet,Barks,Small,Total\nDog,54,21,60\nCat,2,36,40\nTotal,56,57,100",
        {"Barks": "yes", "Small": "yes"},
        (54 * 21 / 60, 2 * 36 / 40),
    ),
    (",yes,no\nOutlook,,\nsunny,2,3\nother,7,2\nTotal,9,5\nWind,,\nstrong,3,3\nweak,6,2\nTotal,9,5", SUNNY, TENNIS),
    ("Feature,Value,yes,no\nOutlook,sunny,2,3\n,other,7,2\nWind,strong,3,3\n,weak,6,2", SUNNY, TENNIS),
    (",Play=yes,Play=no\nP(Play),9/14,5/14\nP(Outlook=sunny|Play),2/9,3/5\nP(Wind=strong|Play),3/9,3/5", SUNNY, TENNIS),
    (",Outlook,,Wind,,Total\nPlay,sunny,other,strong,weak,\nyes,2,7,3,6,9\nno,3,2,3,2,5", SUNNY, TENNIS),
    ("Colour,P(Colour|a),P(Colour|b)\nred,.2,.5\nblue,.8,.5\nPrior,.3,.7", {"Colour": "red"}, (0.06, 0.35)),
    (",A,B\nP(class),1/4,3/4\nmean,12,7\nvariance,9,9", {"x": "10"}, (norm.pdf(10, 12, 3), 3 * norm.pdf(10, 7, 3))),
    ("Person,mean (foot),variance (foot)\nmale,12,9\nfemale,7,4", {"foot": "10"}, CURVES),
    ("Class,Prior,μ,σ\nA,0.5,12,3\nB,0.5,7,2", {"x": "10"}, CURVES),
    ("Feature,Class,Mean,Std. dev.\nfoot,A,12,3\nfoot,B,7,2", {"foot": "10"}, CURVES),
    (",A,B\nprior,.5,.5\nfoot,N(12, 9),N(7, 4)", {"foot": "10"}, CURVES),
    (
        "word,P(word|pos),P(word|neg)\nI,.09,.16\nlike,.29,.06\nfilms,.08,.11",
        {"text": "I like, like odd films!"},
        (0.09 * 0.29**2 * 0.08, 0.16 * 0.06**2 * 0.11),
    ),
    ("Word,spam,ham\nprior,.4,.6\nfree,.8,.1\nhi,.5,.7", {"text": "free"}, (0.4 * 0.8 * 0.5, 0.6 * 0.1 * 0.3)),
    ("Class,Prior,goal,team,vote,law\na,.5,.4,.3,.2,.1\nb,.5,.1,.2,.3,.4", {"text": "goal goal law"}, (16, 4)),
    ("Word,a,b\nall,.2,.1\nfree,.3,.1", {"text": "all free"}, (6, 1)),
    ("Sky,Yes,No,P(yes),P(no)\nsun,2,3,2/9,3/5\nrain,7,2,7/9,2/5\nTotal,9,5,100%,100%", {"Sky": "sun"}, (2, 3)),
    (",a,b\nPrior,1/4 = 0.25,3/4 = 0.75\nwindy,1/2 = 0.5,1/3 = 0.33", {"windy": "yes"}, (1 / 8, 1 / 4)),
    ("Word,a,b\nprior,.4,.6\ngoal,3,1\nlaw,1,5", {"text": "goal goal"}, (0.4 * (3 / 4) ** 2, 0.6 / 36)),
]
ROWS = [
    "Region,Q1,Q2,Total\nNorth,10,20,30\nSouth,5,15,20\nTotal,15,35,50",
    "Region,2023,2024,Total\nNorth,10,20,30\nSouth,5,15,20\nTotal,15,35,50",
    "Month,Tea,Coffee,Total\nJan,10,20,30\nFeb,5,15,20\nTotal,15,35,50",
    "item,price,stock\npen,2,6\nink,3,4\nTotal,5,10",
    "name,prior,age,again\nAnn,2,31,1\nBo,0,45,0\nCy,1,22,1",
    "id,P(no),P(yes)\n1,0.2,0.8\n2,0.6,0.4\n3,0.5,0.5",
    "id,mean,sd,y\n1,3.5,1.2,a\n2,4.5,1.1,b\n3,2.5,0.4,a",
    "name,maths,art,Total\nAnn,50,60,110\nBo,40,70,110\nCy,30,20,50",
    "name,x,y\nAnn,3,4\nBo,5,6\nMean,4,5\nSD,1.4,1.4",
    "sex,deck,yes,no\nm,A,5,9\nm,B,3,4\nf,A,8,1\nf,B,6,2",
    ",x,y\na,0.2,0\nb,0.4,1\nc,0.9,1",
    "word,length,y\ncat,3,a\nhorse,5,b\nox,2,a",
]


def first_posterior(project, query):
    return explain(project.model, query).probabilities[0]


@pytest.mark.parametrize(("text", "query", "scores"), PRINTED)
def test_a_printed_table_gives_its_answer_pasted_opened_and_saved(tmp_path, text, query, scores):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    project = open_file(tmp_path / "t.csv").trained()
    assert isinstance(project.state, GivenState) and project.state.numbers == open_text(text).state.numbers
    save_project(project, tmp_path / "p.nbgui")
    assert first_posterior(load_project(tmp_path / "p.nbgui"), query) == pytest.approx(scores[0] / sum(scores))


@pytest.mark.parametrize("text", ROWS)
def test_rows_are_not_taken_for_given_numbers(text):
    assert printed_in_text(text) is None


def test_the_first_rows_of_the_examples_are_rows():
    for example in (each for each in examples() if not each.given and each.file.endswith("csv")):
        lines = resource("examples", example.file).read_text(encoding="utf-8").splitlines()
        assert not any(printed_in_text("\n".join(lines[:count])) for count in (3, 4, 6, 15)), example.title


def test_given_numbers_can_be_read_as_rows():
    assert isinstance(open_text(PRINTED[0][0], as_rows=True).state, TableState)


def test_words_that_repeat_within_a_cell_are_a_text():
    text = "words\ttopic\ngoal, goal, team\tsport\nvote, team, law\tnews\ngoal, win\tsport\nlaw, law, vote, win\tnews"
    news, sport = (1 / 12) ** 2 * 4 / 12, 0.4**2 * 0.1
    assert first_posterior(open_text(text).trained(), {"words": "goal, goal, law"}) == pytest.approx(
        news / (news + sport)
    )


def test_binarised_counts_score_as_scikit_learn_does_on_ones(tmp_path):
    from dataclasses import replace

    from sklearn.naive_bayes import MultinomialNB

    from nbgui.engine.likelihoods import parse_spec
    from nbgui.engine.settings import Settings

    project = open_text("u,v,y\n3,0,a\n2,1,a\n0,4,b\n1,5,b\n0,2,b")
    settings = Settings(dict.fromkeys("uv", parse_spec("multinomial:amounts=binary")))
    save_project(replace(project, state=replace(project.state, settings=settings)).trained(), tmp_path / "p.nbgui")
    peer = MultinomialNB().fit([[1, 0], [1, 1], [0, 1], [1, 1], [0, 1]], list("aabbb"))
    found = first_posterior(load_project(tmp_path / "p.nbgui"), {"u": "7", "v": "2"})
    assert found == pytest.approx(peer.predict_proba([[1, 1]])[0, 0])
