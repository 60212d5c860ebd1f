"""Telling the titles of works, products and jobs from people's names and addresses, which have capitals too."""

from collections import Counter
from collections.abc import Sequence

from nbgui.data.infer.names import name_words, surely_identifier
from nbgui.data.infer.prose import hold_house_numbers, words_of

_TITLED = """
    title artwork painting film movie book novel song track album episode show series game course article paper
    product item job position occupation role description headline recipe dish
    título titulo titre titel titolo obra película filme libro livro livre buch producto produto produit produkt
    prodotto artikel cargo puesto beruf
"""
_PEOPLE_AND_PLACES = """
    surname first last full author artist director actor actress cast writer composer person customer client patient
    student employee passenger player owner contact manager address street road city town place location
"""
# Without the particles of names, such as de, van, le and el.
_LINKING = """
    the of and in with on at for to from by my your is a
    und das im mit ein eine et les une dans avec au en con una um uma com
"""
_TITLED_WORDS, _OTHER_WORDS, _LINKING_WORDS = (frozenset(w.split()) for w in (_TITLED, _PEOPLE_AND_PLACES, _LINKING))
_FEWEST_WORDS_A_CELL = 1.5
_FEWEST_SHARED_WORDS = 3
_LINKED_SHARE = 0.2


def are_titles(name: str, sample: Sequence[str]) -> bool:
    """Tell whether a column whose cells mostly differ holds titles, by its name and a sample of its values.

    Words must repeat among them. First names do too, so either the column's name or words such as "of" must tell.
    """
    texts = [[word.casefold().strip(",.:;()\"'") for word in words_of(cell)] for cell in sample]
    if surely_identifier(name) or sum(map(len, texts)) < _FEWEST_WORDS_A_CELL * len(texts):
        return False
    uses = Counter(word for words in texts for word in set(words) if word.isalpha())
    if sum(1 < count < len(texts) for count in uses.values()) < _FEWEST_SHARED_WORDS:
        return False
    hints = [word for word in name_words(name) if word not in ("name", "names")]
    if _is_among(hints[-1:], _TITLED_WORDS):
        return True
    if _is_among(hints, _OTHER_WORDS) or hold_house_numbers(texts):
        return False
    linked = sum(not _LINKING_WORDS.isdisjoint(words) for words in texts)
    return linked >= _LINKED_SHARE * len(texts)


def _is_among(words: list[str], known: frozenset[str]) -> bool:
    return any(word in known or word.removesuffix("s") in known for word in words)
