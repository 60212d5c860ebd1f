"""The three types of model in words. The window's switch needs these before numpy is loaded."""

from nbgui.engine.model_types import ModelType
from nbgui.notes import info_kind

TITLES = {ModelType.TEXTBOOK: "Textbook", ModelType.TUNED: "Tuned", ModelType.LINKED: "Linked"}
AUTOMATIC_TITLES = {
    ModelType.TEXTBOOK: "Automatic: Textbook",
    ModelType.TUNED: "Automatic: Tuned",
    ModelType.LINKED: "Automatic: Linked",
}
DESCRIPTIONS = {
    ModelType.TEXTBOOK: info_kind("textbook-model", "Plain Naive Bayes, in which every column counts once."),
    ModelType.TUNED: info_kind("tuned-model", "Each column has a learned weight, so repeats do not count twice."),
    ModelType.LINKED: info_kind("linked-model", "Weighted columns, with extra terms for columns that count together."),
}
