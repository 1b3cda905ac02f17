"""What a sample would look like, and how precise it would be, before it is drawn."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import compress

import numpy as np
from sqlalchemy.orm import Session

from app.models import Project
from app.samples.candidates import Candidates
from app.samples.columns import whole_column
from app.samples.population import matching
from app.samples.record import load_record
from app.samples.scoring import load_scoring
from app.samples.unseen import sharing_a_question
from blindpair.errors import Conflict, Invalid
from blindpair.findings.precision import WidthAt
from blindpair.sampling.drift import Reading
from blindpair.sampling.forecast import Assumptions
from blindpair.sampling.frame import Frame, Request
from blindpair.sampling.looks import FEWEST_TO_PASS
from blindpair.sampling.planning import SMALLEST_WAVE, USUAL_SIZE, Aim, PlannedFigure, Planner
from blindpair.schemas.plans import PlanIn, PlanOut, Subset, Subsets
from blindpair.schemas.samples import Design

USUAL_DOUBLE_CODED = 120
_MOST_SUBSETS = 500
_TOO_FEW = "A group or the code would get too few answers for the finding. Draw more, or enough from each."


def request_for(candidates: Candidates, design: Design, baseline: Reading | None) -> Request:
    """The design with its sizes filled in, as its plan would under the default assumptions."""
    request = _as_asked(candidates.frame, design)
    if not _goal_sets_size(design):
        return request
    return _planner(candidates.frame, request, design, baseline, Assumptions()).for_goal(request)


def plan(
    candidates: Candidates, wanted: PlanIn, baseline: Reading | None, width_at: WidthAt | None
) -> PlanOut:
    """The last two are what `find_baseline` and `finding_width` gave."""
    frame, request = candidates.frame, _as_asked(candidates.frame, wanted)
    figure: PlannedFigure = wanted.figure or ("gap" if wanted.goal == "human_level" else "headline")
    figure = "benchmark" if frame.label is None else figure
    assumed = Assumptions(kappa=wanted.kappa, human_kappa=wanted.human_kappa)
    planner = _planner(frame, request, wanted, baseline, assumed)
    precision = wanted.finding and wanted.finding.half_width
    if width_at and precision:
        request = planner.for_finding(request, precision, width_at)
    elif wanted.half_width:
        try:
            request = planner.for_width(request, wanted.half_width, figure)
        except ValueError as error:
            raise Invalid(str(error), field="half_width") from error
    elif _goal_sets_size(wanted):
        request = planner.for_goal(request)
    found = planner.plan(request)
    if width_at:
        for widths, method in ((found.expected, request.method), (found.simple, "simple")):
            width = width_at(planner.rates(replace(request, method=method)))
            widths.finding = round(width, 4) if math.isfinite(width) else None
        if found.expected.finding is None:
            found.notes.append(_TOO_FEW)
    aimed, reached = (
        (precision, found.expected.finding)
        if precision
        else (wanted.half_width, getattr(found.expected, figure))
    )
    if aimed and found.size == frame.size and (reached is None or reached > aimed):
        found.notes.append(f"Even a census of all {frame.size:,} items is not expected to reach ±{aimed:g}.")
    found.notes += candidates.notes
    return PlanOut(**dict(found), **dict(candidates.setting))


def _as_asked(frame: Frame, design: Design) -> Request:
    usual = SMALLEST_WAVE if design.goal == "drift" else USUAL_SIZE
    size = frame.size if design.method == "census" else design.size or usual
    doubled = {"threshold": USUAL_DOUBLE_CODED, "human_level": size, "drift": 0}[design.goal]
    doubled = doubled if design.double_coded is None else design.double_coded
    return Request(
        size=size,
        double_coded=doubled if design.coders_per_item > 1 else 0,
        method="simple" if design.method == "simple" else "stratified",
        priority=design.priority,
    )


def _goal_sets_size(design: Design) -> bool:
    """A stated number of double-coded items fixes how well human level can be shown, whatever the size."""
    is_open = design.goal == "drift" or (design.goal == "human_level" and design.double_coded is None)
    return is_open and design.size is None and design.method != "census"


def _planner(
    frame: Frame, request: Request, design: Design, baseline: Reading | None, assumed: Assumptions
) -> Planner:
    """A wave is expected to agree as its baseline did."""
    kappa = float(np.clip(1 - baseline.level**2, 0.01, 0.99)) if baseline else assumed.kappa
    assumed = replace(assumed, kappa=kappa, coders_per_item=design.coders_per_item)
    return Planner(frame, request, assumed, Aim(design.goal, design.threshold, design.margin, baseline))


def find_baseline(tx: Session, project: Project, candidates: Candidates, design: Design) -> Reading | None:
    """For a wave, the reading of the latest full sample of a run."""
    question = candidates.setting.question
    for sample in reversed(sharing_a_question(tx, project, [question]) if design.goal == "drift" else []):
        if (
            sample.run
            and sample.goal != "drift"
            and sample.size >= FEWEST_TO_PASS
            and not sample.withdrawn_at
        ):
            # Its run's codes may no longer be comparable with its coders'.
            with suppress(Conflict):
                study = load_scoring(tx, project, load_record(tx, project, sample), question).study
                if len({answer.item for answer in study.answers}) >= FEWEST_TO_PASS:
                    return Reading.of(study)
    return None


def subsets(tx: Session, project: Project, column: str) -> Subsets:
    cells = compress(whole_column(tx, project, column, "column").texts(), matching(tx, project, {}))
    found = [Subset(value=value, items=items) for value, items in Counter(cells).items() if value]
    return Subsets(subsets=found[-_MOST_SUBSETS:], unlisted=len(found[:-_MOST_SUBSETS]))
