"""Estimates as text."""

from collections.abc import Callable, Iterable, Mapping

from app.cli.terminal import Json, paragraph, say, table

NAMES = {
    "raw_agreement": "Raw agreement",
    "cohen_kappa": "Cohen's kappa",
    "linear_kappa": "Linear kappa",
    "quadratic_kappa": "Quadratic kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
    "gwet_ac2": "Gwet's AC2",
}
_MOST_ROWS = 20


def number(value: float | None, places: int = 3) -> str:
    return "n/a" if value is None else f"{value:z.{places}f}"


def interval(estimate: Json, places: int = 3) -> str:
    if estimate["low"] is None:
        return ""
    return f"{number(estimate['low'], places)} to {number(estimate['high'], places)}"


def with_interval(estimate: Json, places: int = 3) -> str:
    value, ends = number(estimate["value"], places), interval(estimate, places)
    return f"{value} ({ends})" if ends else value


def band(estimate: Json) -> str:
    """The value's band, and those of the interval's ends if they differ."""
    if not (bands := estimate["bands"]):
        return ""
    ends = "" if bands["low"] == bands["high"] else f" ({bands['low']} to {bands['high']})"
    return f"{bands['value']}{ends}"


def named(coefficients: Json) -> dict[str, Json]:
    return {name: coefficients[key] for key, name in NAMES.items() if key in coefficients}


def show_estimates(title: str, estimates: Mapping[str, Json], confidence: float = 0.95) -> None:
    headers = (title, "Items", "Value", f"{confidence * 100:g}% interval", "Band")
    rows = [(name, e["n"], number(e["value"]), interval(e), band(e)) for name, e in estimates.items()]
    table(headers, rows, numbers=headers[1:4])
    show_reasons(estimates.values())


def show_reasons(estimates: Iterable[Json]) -> None:
    for reason in dict.fromkeys(each["reason"] for each in estimates if each["value"] is None):
        paragraph(f"n/a: {reason}")


def largest(rows: list[Json], size: Callable[[Json], int], everything: bool) -> list[Json]:
    """The rows that fit on a screen, in their own order."""
    if everything:
        return rows
    kept = sorted(range(len(rows)), key=lambda place: -size(rows[place]))[:_MOST_ROWS]
    return [rows[place] for place in sorted(kept)]


def note_rest(shown: list[Json], rows: list[Json], what: str) -> None:
    if len(shown) < len(rows):
        paragraph(
            f"These are the {len(shown)} of {len(rows):,} {what} with most items. --all lists each one."
        )


def show_codes(codes: list[Json], everything: bool) -> None:
    shown = largest(codes, lambda code: code["f1"]["n"], everything)
    figures = ("recall", "precision", "cohen_kappa")
    rows = [(str(code["code"]), *(with_interval(code[figure], 2) for figure in figures)) for code in shown]
    table(("Code", "Recall", "Precision", "Kappa"), rows)
    show_reasons(code[figure] for code in shown for figure in figures)
    note_rest(shown, codes, "codes")


def show_method_and_warnings(agreement: Json) -> None:
    say()
    paragraph(f"Method: {agreement['method']}")
    paragraph(
        "Bands are Landis and Koch's (1977) words for a value and its interval: a convention, not a test."
    )
    for warning in agreement["warnings"]:
        paragraph(f"Warning: {warning}")
