"""Seeded tables in the spellings that real files have, each with a mix of the model's features."""

import unicodedata
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.real_shapes import TARGET, amounts, real_shaped

TRAINING_ROWS = 120
ASKED = slice(TRAINING_ROWS - 12, TRAINING_ROWS + 12)  # half of them were learned from, and half are new
ROW = "row"

_EUROPEAN = str.maketrans(",.", ".,")


class Spelling(NamedTuple):
    decimal: str  # the mark of the file that it stands in
    digits: int
    layout: str  # with a point, and commas between thousands
    thousands: str = ""  # in place of the usual mark
    brackets: bool = False

    def text(self, number):
        text = self.layout.format(abs(number))
        text = text.replace(",", self.thousands) if self.thousands else text
        text = text.translate(_EUROPEAN) if self.decimal == "," else text
        return text if number >= 0 else f"({text})" if self.brackets else f"-{text}"


SPELLINGS = {
    "3993.26": Spelling(".", 2, "{:.2f}"),
    "3,993.26": Spelling(".", 2, "{:,.2f}"),
    "3 993,26": Spelling(",", 2, "{:,.2f}", " "),
    "3,993": Spelling(".", 0, "{:,.0f}"),
    "$3,993": Spelling(".", 0, "${:,.0f}"),
    "3.993": Spelling(",", 0, "{:,.0f}"),
    "(601.74)": Spelling(".", 2, "{:,.2f}", brackets=True),
    "3.993,26 €": Spelling(",", 2, "{:,.2f} €"),
    "3 993,26 with no break": Spelling(",", 2, "{:,.2f}", "\u00a0"),
    "3'993.26": Spelling(".", 2, "{:,.2f}", "'"),
    "3993 kg": Spelling(".", 0, "{:.0f} kg"),
}
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]
TIMES = ["%H:%M", "%H:%M:%S", "%I:%M %p"]
TRUTHS = [("FALSE", "TRUE"), ("False", "True"), ("false", "true"), ("0", "1")]
PLACES = {
    "plain": ["Leeds", "York", "Bath", "St. John's", 'The "Old" Town', "Hull, East"],
    "awkward": ["İstanbul", "ΟΔΟΣ", "École", "Straße", "Ünye", "Łódź"],
}
# A file may spell one value in all these ways.
RESPELLINGS = {
    "letter case": [str.upper, str.lower],
    "spaces": ["{}\t".format, " {} ".format, "{}\u00a0".format],
    "look-alikes": ["{}.".format, "{}\u200b".format, lambda text: text.replace(" ", "  ")],
    "accents": [lambda text: unicodedata.normalize("NFD", text)],
}

NUMBER_KINDS = ["gaussian", "gaussian:transform=yeo-johnson", "binned:method=frequency", "binned", "kde", "bernoulli"]
KINDS = {
    "price": ["gaussian", "gaussian", "gaussian:transform=yeo-johnson", "binned:method=frequency", "kde"],
    "weight": [*NUMBER_KINDS, "gamma", "gaussian:transform=log", "auto"],
    "delay": NUMBER_KINDS,
    "items": ["poisson", "negative-binomial", "exponential", "categorical"],
    "tier": ["categorical", "binned:bins=3"],
    "member": ["categorical", "bernoulli"],
    "discount": ["categorical", "gaussian"],
    "branch": ["categorical"],
    "region": ["categorical"],
    "express": ["categorical"],
    "extras": ["choices"],
    "share": ["gaussian", "binned"],
    "slot": ["gaussian", "binned"],
    "city": ["categorical", "categorical", "categorical:case=keep"],
}
# Each formula has the kind of the column that it makes.
FORMULAS = {
    "[price] / [items]": "gaussian",
    "LN([weight]) - SQRT([items])": "gaussian",
    "[delay] - [weight] * 2": "binned",
    "[items] / [tier]": "gaussian",
    "LEN([region]) / LEN([branch] & [region])": "gaussian",
    "LEN([city]) / LEN([region])": "gaussian",
    'IF([price] > 4000, "dear", "cheap")': "categorical",
    'IF(ISBLANK([delay]), "unknown", IF([delay] < 0, "early", "late"))': "categorical",
    "AND([express], [items] > 2)": "categorical",
    "LEFT([region], 2)": "categorical",
    'OR([region] = "île-de-france", CONTAINS([region], "WEST"))': "categorical",
    "ROUND([price] * (1 - [discount]) / 1000, 0)": "categorical",
    "MAX([share], 30) - HOUR([slot])": "gaussian",
    "WEEKDAY([placed])": "categorical",
    "MONTH([placed])": "categorical",
    "[shipped] - [placed]": "gaussian",
    '[placed] >= "2025-07-01"': "categorical",
}
SECOND_FORMULAS = {
    'IFS([delay] < 0, "early", [delay] < 3, "soon", TRUE, "late")': "categorical",
    'SWITCH([tier], 1, "low", 2, "middle", "", "none", "high")': "categorical",
    'SWITCH([city], "", "none", "école", "school", "other")': "categorical",
    "IFERROR([weight] / [delay], 0)": "gaussian",
    "IF([express] = FALSE(), INT([price] / 700), MOD([delay], 3))": "gaussian",
    "EXP(-[discount]) + LOG10([weight]) + MOD([weight], 0.5)": "gaussian",
    "LOG([items] + 1, 2) * POWER([weight], 0.5)": "gaussian",
    "DATE(YEAR([placed]), MONTH([placed]) + 1, 0) - [placed] + DAY([shipped])": "gaussian",
    'DATEDIF([placed], DATE(2026, 1, 15), "M") + DATEDIF([placed], [shipped], "MD")': "gaussian",
    "UPPER(MID([region], 2, 3))": "categorical",
    'LEN(TRIM(" a  b " & [region]))': "gaussian",
    'OR([city] = "", [region] <> [branch], [delay] <> "")': "categorical",
}


class Field(NamedTuple):
    """A column as a file spells it, and as a database with types holds it."""

    texts: list[str]
    values: list  # None is a gap
    sql_type: str


@dataclass
class Scenario:
    seed: int
    spelling: str
    fields: dict[str, Field]
    parameters: dict  # of NaiveBayes

    @property
    def separator(self):
        return ";" if SPELLINGS[self.spelling].decimal == "," else ","

    @property
    def has_prose(self):
        return "note" in self.fields

    def frame(self, rows, *, typed=False):
        columns = {name: (field.values if typed else field.texts)[rows] for name, field in self.fields.items()}
        return pd.DataFrame(columns, dtype=None if typed else object)

    def __str__(self):
        used = {name: kind for name, kind in self.parameters["columns"].items() if kind != "ignore"}
        return f"seed {self.seed}, with prices like {self.spelling}: {self.parameters | {'columns': used}}"


def scenario(seed):
    """Make a table and a model's parameters. Seeds in a row take the spellings and the formulas in turn."""
    random = np.random.default_rng([seed, 1])
    spelling = _in_turn(SPELLINGS, seed)
    fields = fields_of(seed, SPELLINGS[spelling])
    parameters = _learning(random, seed) | _rule(random)
    kinds = parameters["columns"]
    if "note" not in kinds:
        del fields["note"]
    parameters["columns"] = {name: "ignore" for name in fields if name not in (TARGET, parameters.get("group"))} | kinds
    return Scenario(seed, spelling, fields, parameters)


def fields_of(seed, spelling):
    random = np.random.default_rng([seed, 2])
    frame = real_shaped(ASKED.stop, seed).sample(frac=1, random_state=random)
    rows = len(frame)
    classes = frame[TARGET].replace("lost", "returned")
    if seed % 2:
        classes = classes.replace("exchanged", "returned")
    labels = pd.factorize(classes, sort=True)[0]
    prices = random.normal(3_200 + 900 * labels, 1_100)
    prices = prices - 3_900 if spelling.brackets else np.abs(prices) + 1
    plain = Spelling(spelling.decimal, 2, "{:.2f}")
    whole = Spelling(spelling.decimal, 0, "{:.0f}")
    gap = _pick(random, ["", "NA", "?"])
    placed = [date(2025, 1, 1) + timedelta(day) for day in random.integers(365, size=rows).tolist()]
    shipped = [day + timedelta(wait) for day, wait in zip(placed, random.poisson(3 + labels).tolist(), strict=True)]
    date_layout = _pick(random, DATES)
    truths = _pick(random, TRUTHS)
    express = (frame["express"] == "TRUE").tolist()
    return {
        ROW: _numbers(np.arange(rows), whole),
        "price": _numbers(prices, spelling),
        "weight": _numbers(amounts(frame["weight"]), plain, "-999" if seed % 3 == 2 else gap),
        "discount": _numbers(amounts(frame["discount"]), plain),
        **{name: _numbers(amounts(frame[name]), whole, gap) for name in ("delay", "items", "tier", "member")},
        **{name: _words(frame[name]) for name in ("branch", "region", "note")},
        "express": Field([truths[each] for each in express], express, "BOOLEAN"),
        "extras": _words(_ticks(random, labels)),
        "share": _numbers(random.normal(35 + 6 * labels, 9).clip(1), Spelling(spelling.decimal, 1, "{:.1f}%")),
        "slot": _times(random.normal(700 + 60 * labels, 120).clip(0, 1_439).astype(int).tolist(), _pick(random, TIMES)),
        "city": _words(_cities(random, labels)),
        "placed": Field([day.strftime(date_layout) for day in placed], placed, "DATE"),
        "shipped": Field([day.strftime(date_layout) for day in shipped], shipped, "DATE"),
        "customer": _words(f"C{number}" for number in random.integers(40, size=rows)),
        "orders": _numbers(random.integers(1, 4, rows), whole)
        if seed % 4
        else _numbers(random.random(rows) + 1, plain),
        TARGET: _words(classes),
    }


def _pick(random, choices):
    return list(choices)[random.integers(len(choices))]


def _in_turn(choices, turn):
    return list(choices)[turn % len(choices)]


def _numbers(numbers, spelling, gap=""):
    rounded = [None if np.isnan(number) else round(number, spelling.digits or None) for number in numbers.tolist()]
    texts = [gap if number is None else spelling.text(number) for number in rounded]
    return Field(texts, rounded, "DOUBLE PRECISION" if spelling.digits else "INTEGER")


def _words(texts):
    texts = list(texts)
    return Field(texts, [text or None for text in texts], "TEXT")


def _times(minutes, layout):
    times = [time(*divmod(minute, 60)) for minute in minutes]
    return Field([each.strftime(layout) for each in times], times, "TIME")


def _ticks(random, labels):
    options = np.array(["Gift wrap", "Insurance", "Signature"])
    return [", ".join(options[random.random(len(options)) < 0.3 + 0.2 * label]) for label in labels]


def _cities(random, labels):
    """Draw places by class, and spell a third of them otherwise. New rows have no spelling that training lacks."""
    places = PLACES[_pick(random, PLACES)]
    respellings = RESPELLINGS[_pick(random, RESPELLINGS)]
    names = [places[(label + random.geometric(0.35)) % len(places)] for label in labels[:TRAINING_ROWS]]
    learned = [_pick(random, respellings)(name) if random.random() < 1 / 3 else name for name in names]
    new = [_pick(random, learned) for _ in labels[TRAINING_ROWS + 2 :]]
    return [*learned, "Nowhere", "", *new]


def _learning(random, seed):
    others = random.choice([name for name in KINDS if name != "price"], 4, replace=False).tolist()
    kinds = {name: _pick(random, KINDS[name]) for name in ["price", *others]}
    formula = _in_turn(FORMULAS, seed)
    second = _in_turn(SECOND_FORMULAS, seed)
    steps = [("derive", "made", formula), ("derive", "second", second)]
    kinds["second"] = SECOND_FORMULAS[second]
    kinds["made"] = FORMULAS[formula]
    if random.random() < 0.3:
        steps.append(("merge", "region", "Far", ["Overseas", "Île-de-France"]))
        kinds["region"] = "categorical"
    if "city" in kinds and random.random() < 0.3:
        steps.append(("merge", "city", "Abroad", ["École", "İstanbul", "Leeds"]))
    if random.random() < 0.2:
        steps.append(("keep", "[items] < 6"))
    if random.random() < 0.3:
        kinds["orders"] = "frequency"
    if seed % 16 == 15:
        kinds["note"] = _pick(random, ["text", "text:vectors=binary,ngrams=2"])
    parameters = {"columns": kinds, "steps": steps}
    parameters |= _pick(random, [{}, {}, {"alpha": 0.5}, {"alpha": 0}, {"m": 3}])
    parameters |= _pick(random, [{}, {}, {"priors": "equal"}, {"variance": "population"}])
    parameters |= _pick(random, [{}, {}, {"group": "customer"}])
    parameters |= _in_turn([{}, {"tune": True}, {}, {"link": True}, {"joins": [("price", others[0])]}], seed)
    # A shared kernel density is pooled, so only a model that pools it too can agree with its exports.
    parameters["drop_lone"] = bool({"kde", "auto"} & {*kinds.values()}) or random.random() < 0.2
    return parameters


def _rule(random):
    costs = {"costs": {("returned", "kept"): 4.3}}
    threshold = {"threshold": {"returned": 0.23}}
    review = {"review_below": _pick(random, [0.67, 0.83])}
    return _pick(random, [{}, costs, threshold]) | _pick(random, [{}, review, review])
