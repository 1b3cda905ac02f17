"""The names that people usually give their columns, in the form that `key` gives them."""

import re
import unicodedata


def key(name: str) -> str:
    """Reduce a name to its letters and digits, so that `Response ID` and `response_id` are one."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _tiers(*tiers: str) -> tuple[frozenset[str], ...]:
    return tuple(frozenset(tier.split()) for tier in tiers)


# A name in an earlier tier wins. Two columns in one tier are a question for the user.
ID = _tiers(
    "id",
    "itemid item customid responseid",
    "respondentid respid recordid caseid unitid docid documentid textid commentid reviewid postid tweetid"
    " paperid participantid subjectid rowid taskid uid uuid identifier",
    "respondent record case unit subject participant serial",
)
TEXT = _tiers(
    "text",
    "verbatim verbatims openend openended openendedresponse responsetext answertext commenttext reviewtext",
    "response answer comment comments feedback review content body message sentence tweet post headline"
    " abstract document utterance texte texto testo tekst antwort kommentar respuesta réponse",
)
LABEL = _tiers(
    "machinelabel machinecode modellabel modelcode llmlabel llmcode gptlabel gptcode ailabel aicode"
    " predictedlabel predictedcode prediction predicted machine llm",
    "label labels code codes",
    "category categories class classification theme themes topic topics sentiment output",
)
RATING = _tiers("label code value rating", "labels codes answer annotation category score judgement judgment")
RATER = _tiers("rater coder raterid coderid", "annotator annotatorid judge worker workerid reviewer labeller")
QUESTION = _tiers("question questionid", "variable feature")
CONFIDENCE = _tiers("confidence", "probability prob")
RATIONALE = _tiers("rationale", "reasoning explanation justification")
STRATUM = _tiers("stratum strata")
POPULATION = _tiers("population stratumpopulation fpc")
WEIGHT = _tiers("weight designweight samplingweight")
INCLUSION = _tiers("inclusionprobability")

CODE_ID = _tiers("code codeid", "id value number no nr")
CODE_LABEL = _tiers("label codelabel", "name codename title category theme")
DEFINITION = _tiers("definition", "description meaning")
EXAMPLES = _tiers("examples example")
NET = _tiers("net parent", "group")
EXCLUSIVE = _tiers("exclusive")

_HEADINGS = frozenset().union(*ID, *TEXT, *RATER, {"code", "label", "definition"})


def is_heading(cell: str) -> bool:
    """Whether a cell is a usual column name, which marks its row as the header."""
    return len(cell) < 40 and key(cell) in _HEADINGS
