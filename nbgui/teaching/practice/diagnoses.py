"""What checking a box can find. Code tells diagnoses apart by their members, and a title is only ever shown."""

from enum import Enum, auto


class Diagnosis(Enum):
    """One outcome of checking a box, with its title for a student who practises and for a marked assignment."""

    RIGHT = auto(), "Right"
    RIGHT_FROM_ROUNDED = auto(), "Right, from rounded numbers"
    ANSWER_SHOWN = auto(), "The answer"
    VERDICT_SHOWN = auto(), "The verdict"
    CARRIED_FORWARD = auto(), "Follows from an earlier slip"

    BLANK = auto(), "Blank"
    NOT_A_NUMBER = auto(), "Not a number yet", "Not a number"
    TOO_FEW_DIGITS = auto(), "More digits, please", "Too few digits"
    LAST_DIGIT_OFF = auto(), "Nearly", "The last digit is off"
    UNEXPLAINED = auto(), "Not yet", "No usual slip"
    WRONG_VERDICT = auto(), "Not that one", "The wrong class"
    WRONG_CHOICE = auto(), "Not that choice", "The wrong choice"
    UNFOUNDED = auto(), "Follows only from unexplained numbers"
    REPEATED = auto(), "The same number in many boxes"
    GUESSED_VERDICT = auto(), "No working supports it"

    # Slips in any step
    OTHER_CLASS = auto(), "The other class"
    WRONG_DENOMINATOR = auto(), "Wrong denominator"
    COUNT_FOR_SHARE = auto(), "That is the count"

    # In priors and counted likelihoods
    PRIOR_SMOOTHING_LEFT_OUT = auto(), "The priors are smoothed here"
    PRIOR_WRONGLY_SMOOTHED = auto(), "Priors are not smoothed"
    SET_PRIOR_COUNTED = auto(), "The priors are set"
    EQUAL_PRIORS = auto(), "Equal priors"
    SMOOTHING_LEFT_OUT = auto(), "Smoothing left out"
    HALF_SMOOTHED = auto(), "Smoothing only half applied"
    WRONGLY_SMOOTHED = auto(), "Smoothing is off here"
    M_NOT_SHARED = auto(), "m is shared between the values"
    POWER_TOO_EARLY = auto(), "Once is enough here"

    # In Gaussians
    SUM_FOR_MEAN = auto(), "That is the sum"
    N_MINUS_1_FOR_N = auto(), "n − 1 for n"
    N_FOR_N_MINUS_1 = auto(), "n for n − 1"
    GIVEN_VARIANCE_COPIED = auto(), "That is the variance"
    VARIANCE_FOR_DEVIATION = auto(), "σ² for σ"
    DEVIATION_FOR_VARIANCE = auto(), "σ for σ²"
    TWO_MISSING = auto(), "The 2 is missing"
    MINUS_MISSING = auto(), "The minus is missing"
    COEFFICIENT_MISSING = auto(), "The front is missing"
    DEVIATION_MISSING_IN_COEFFICIENT = auto(), "σ is missing in front"

    # In products and posteriors
    PRIOR_FORGOTTEN = auto(), "The prior is forgotten"
    POWER_FORGOTTEN = auto(), "A power is forgotten"
    FACTOR_MISSING = auto(), "A factor is missing"
    SUM_FOR_PRODUCT = auto(), "Added, not multiplied"
    NOT_NORMALISED = auto(), "Not normalised"
    ODDS_FOR_PROBABILITY = auto(), "Those are the odds"

    # In the scores of a confusion matrix
    ERROR_RATE_FOR_ACCURACY = auto(), "That is the error rate"
    RECALL_FOR_PRECISION = auto(), "Recall for precision"
    PRECISION_FOR_RECALL = auto(), "Precision for recall"
    ARITHMETIC_MEAN_FOR_F1 = auto(), "The plain mean"

    def __init__(self, _number: int, title: str, marked_title: str = "") -> None:
        self.title = title
        self.marked_title = marked_title or title
