"""Stop words, stems and lemmas by language."""

from collections.abc import Callable, Sequence
from functools import cache

from nbgui.errors import NbguiError
from nbgui.wording import listed

# Every published stop list drops "not", and some drop "good". A language is offered once such words are named here.
KEPT = {
    "english": "no nor not cannot never neither none nobody nothing without",
    "arabic": "لا لم لن ليس ليست ما غير بدون دون ولا ولم",
    "czech": "ne ani není nejsou nikdy nic nikdo žádný bez dobře dobrý",
    "danish": "ikke ingen intet aldrig nej ej uden god",
    "dutch": "niet geen nooit niets niks niemand nee noch zonder goed",
    "finnish": "ei en et emme ette eivät eikä älä ilman koskaan hyvä hyvin",
    "french": "ne n pas non ni jamais rien aucun aucune personne sans bon bien",
    "german": "nicht nein kein keine keinem keinen keiner keines nie niemals nichts niemand weder ohne gut",
    "greek": "δεν δε μη μην όχι οχι ούτε ουτε χωρίς χωρισ ποτέ",
    "hindi": "न ना नहीं नहिं मत बिना",
    "hungarian": "nem ne sem se nincs soha semmi nélkül jó jól",
    "italian": "non no né mai niente nulla nessuno senza bene buono meglio",
    "norwegian": "ikke ikkje ingen ingi inkje intet aldri nei uten god bra",
    "polish": "nie ani nigdy nic nikt żaden żadna żadne żadnych bez dobrze",
    "portuguese": "não nem nunca jamais nada nenhum nenhuma ninguém sem bem bom",
    "romanian": "nu nici niciodată nimic nimeni fără bine",
    "russian": "не ни нет нельзя никогда никуда ничего никто без хорошо лучше",
    "spanish": "no ni nunca jamás nada nadie ningún ninguna ninguno tampoco sin bien bueno",
    "swedish": "inte icke ej ingen inget inga aldrig nej utan bra bäst god",
    "turkish": "değil yok hiç hiçbir hayır ne",
}
# The archive carries no more dictionaries than these, and a project must open there too.
_LEMMA_CODES = {
    "dutch": "nl",
    "english": "en",
    "french": "fr",
    "german": "de",
    "italian": "it",
    "portuguese": "pt",
    "russian": "ru",
    "spanish": "es",
}


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "none":
        return frozenset()
    import stopwords

    # Splitting leaves the s of "it's" as a word, so that goes too.
    found = {word.lower().rpartition("'")[2] for word in stopwords.get_stopwords(language) if not word.endswith("n't")}
    return frozenset(found - set(KEPT[language].split()))


def root_finder(roots: str, language: str) -> Callable[[Sequence[str]], Sequence[str]]:
    if roots == "stem":
        import Stemmer

        return Stemmer.Stemmer(language, 0).stemWords
    if roots == "none":
        return lambda words: words
    if language not in _LEMMA_CODES:
        raise NbguiError(
            f"There are no lemmas for {language.title()}, only for {listed([*map(str.title, _LEMMA_CODES)], 9)}. "
            "Use stems instead."
        )
    import simplemma

    return lambda words: [simplemma.lemmatize(word, lang=_LEMMA_CODES[language]) for word in words]
