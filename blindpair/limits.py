"""Stated limits, each well above real use."""

MEGABYTE = 2**20

BODY_BYTES = 64 * MEGABYTE
CODER_BODY_BYTES = MEGABYTE
UPLOAD_BYTES = 512 * MEGABYTE
JSON_DEPTH = 32
JSON_VALUES = 12_000_000
JSON_ENTRIES = 100_000
"""In one list or object of free-form JSON, such as an item's `meta`."""

ID_CHARACTERS = 128
ITEM_ID_CHARACTERS = 500
NAME_CHARACTERS = 1_000
NOTE_CHARACTERS = 20_000
TEXT_CHARACTERS = 1_000_000

QUESTIONS = 100
CODES = 2_000
ROWS_PER_CALL = 200_000
PAGE_ROWS = 10_000
SAMPLE_ITEMS = 200_000
CODERS_PER_ITEM = 20
ASSIGNMENTS = 1_000_000
PRACTICE_ITEMS = 100
REGRESSION_TERMS = 60
"""Each category of a predictor is one."""
GROUP_FIGURES = 20_000
"""Codes times groups, in one reply."""
SET_PAIRS = 2_500_000_000
"""Of different answers to a multiple question, where one has too many codes for a shortcut."""
KEPT_FINDINGS = 50
STRATIFYING_VALUES = 100
"""The values of a column that a draw stratifies by, or that a planned finding compares."""
