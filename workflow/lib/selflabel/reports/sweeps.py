"""A sweep's effects (each variant against the first, and more if asked) and its answer."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from selflabel.io.spelling import joined
from selflabel.reports.outcomes import FACTORS, UNTESTED, boxes, conclusions, outcomes
from selflabel.reports.results import UNCLEAR, points, with_interval
from selflabel.reports.statistics import Difference, corrected, paired, unpaired
from selflabel.reports.sweep_runs import EVERYTHING, MEASURES, by_part, last_round

COLUMNS = ["variant", "part", "against", "measure", "value", "reference", "test"]
FIRST_VARIANT, ROUND_0, MATCHING = "first variant", "round 0", "matching start"
ONE_ANSWER = 0.99  # a learner that gives this share of the test rows one class has learned nothing


def effects(runs: pd.DataFrame, sweep: Mapping[str, Any], level: float) -> pd.DataFrame:
    rows = []
    for place, ours, theirs in _comparisons(runs, sweep["also"]) if len(runs) else ():
        same_draws = ours["draws"].tolist() == theirs["draws"].tolist()
        test = paired if same_draws else unpaired
        for measure in MEASURES:
            a, b = ours[measure].to_numpy(), theirs[measure].to_numpy()
            difference = test(a, b, level, ours["overlap"].mean())
            rows.append([*place, measure, a.mean(), b.mean(), test.__name__, *difference])
    return corrected(pd.DataFrame(rows, columns=[*COLUMNS, *Difference._fields]), level)


def _comparisons(
    runs: pd.DataFrame, also: list[str]
) -> Iterator[tuple[tuple[str, str, str], pd.DataFrame, pd.DataFrame]]:
    parts = by_part(runs)
    first, last = (
        dict(iter(each.groupby(["variant", "part"], sort=False)))
        for each in (parts[parts["round"] == 0], last_round(parts))
    )
    reference = runs["variant"].iloc[0]
    for (variant, part), ours in last.items():
        if variant != reference and (reference, part) in last:
            yield (variant, part, FIRST_VARIANT), ours, last[reference, part]
        if "gain" in also or "recovery" in also:
            yield (variant, part, ROUND_0), ours, first[variant, part]
        matching = (variant, part.replace("non-matching", "matching"))
        if "recovery" in also and "non-matching" in part and matching in last:
            yield (variant, part, MATCHING), ours, last[matching]


def answer(runs: pd.DataFrame, effects: pd.DataFrame, sweep: Mapping[str, Any]) -> dict[str, Any]:
    if runs.empty:
        return {"headline": "", "sentences": [], "conclusions": {}}
    reference = runs["variant"].iloc[0]
    rivals, gains, gaps = (
        effects[effects["against"] == against] for against in (FIRST_VARIANT, ROUND_0, MATCHING)
    )
    sentences = [
        f"“{variant}” against “{reference}”: {_effect(rows)}"
        for variant, rows in rivals.groupby("variant", sort=False)
    ]
    headline = _headline(rivals, reference)
    if "gain" in sweep["also"]:
        headline += _against_round_0(gains)
        sentences += [
            f"“{variant}” against its own round 0: {_effect(rows)}"
            for variant, rows in gains.groupby("variant", sort=False)
        ]
    if len(gaps):
        recovered, details = _recovery(runs, gaps)
        headline, sentences = f"{headline} {recovered}", sentences + details
    judged = _conclusions(runs) if "conclusions" in sweep["also"] else {}
    if judged:
        headline = _survivors(judged)
        sentences += _constant_answers(runs)
    return {"headline": headline, "sentences": sentences, "conclusions": judged}


def summary(tables: Mapping[str, pd.DataFrame], data: str) -> list[str]:
    """For the terminal: in which sweeps a variant's accuracy differs clearly from the first's."""
    kinds: dict[str, list[str]] = {}
    for name, table in tables.items():
        rows = table[(table["against"] == FIRST_VARIANT) & (table["measure"] == "accuracy")]
        kind = "A clear effect on accuracy" if rows["significant"].any() else "No clear effect"
        kinds.setdefault(kind if len(rows) else "Not answered by this data", []).append(name)
    lines = [f"  {kind}: {joined(names)}." for kind, names in sorted(kinds.items())]
    return [f"Sweeps on {data}:", *lines]


def _headline(rivals: pd.DataFrame, reference: str) -> str:
    if rivals.empty:
        return f"No variant has a data set in common with “{reference}”."
    kinds: dict[str, list[str]] = {}
    for variant, rows in rivals[rivals["measure"] == "accuracy"].groupby("variant", sort=False):
        overall = rows[rows["part"] == EVERYTHING] if EVERYTHING in set(rows["part"]) else rows
        signs = set(rows["difference"][rows["significant"]] > 0)
        kind, size = "Not clearly different", points(overall["difference"].mean())
        if len(signs) == 2:
            kind, size = "It depends", _clear_parts(rows)
        elif signs:
            kind = "Better" if signs == {True} else "Worse"
            kind += "" if overall["significant"].all() else " in some cases"
        kinds.setdefault(kind, []).append(f"“{variant}” ({size})")
    verdicts = " ".join(f"{kind}: {joined(names)}." for kind, names in sorted(kinds.items()))
    return f"Accuracy in points, against “{reference}”. {verdicts}"


def _against_round_0(gains: pd.DataFrame) -> str:
    by_variant = gains[gains["measure"] == "accuracy"].groupby("variant", sort=False)
    said = [f"“{name}” ({clear})" for name, rows in by_variant if (clear := _clear_parts(rows))]
    return f" Clear changes since round 0: {joined(said)}."


def _clear_parts(rows: pd.DataFrame) -> str:
    is_apart = (rows["part"] != EVERYTHING) | (len(rows) == 1)
    clear = rows[rows["significant"] & is_apart]
    return "; ".join(f"{row.part} {points(row.difference)}" for row in clear.itertuples())


def _effect(rows: pd.DataFrame) -> str:
    said = []
    for measure, each in rows.groupby("measure", sort=False):
        overall, parts = each[each["part"] == EVERYTHING], each[each["part"] != EVERYTHING]
        size = f"{points(each['difference'].mean())} points on average"
        if len(overall):
            row = overall.iloc[0]
            size = with_interval(row["difference"], row["low"], row["high"])
            size += "" if row["significant"] else f", {UNCLEAR}"
        said.append(f"{measure.replace('_', ' ')} {size}")
        if measure == "accuracy" and (clear := _clear_parts(parts)):
            said[-1] += f" [clear for: {clear}]"
    return "; ".join(said) + "."


def _recovery(runs: pd.DataFrame, gaps: pd.DataFrame) -> tuple[str, list[str]]:
    longest = runs.loc[runs["round"].idxmax(), "variant"]
    parts = by_part(runs[runs["variant"] == longest])
    start = parts[parts["round"] == 0].groupby("part")["accuracy"].mean()
    picks = last_round(parts).groupby("part")[["pseudo_right", "pseudo_labels"]].sum()
    right = picks["pseudo_right"] / picks["pseudo_labels"]
    rows = gaps[(gaps["variant"] == longest) & (gaps["measure"] == "accuracy")]
    details = [
        f"From the {row.part} start, accuracy goes from {start[row.part]:.1%} to {row.value:.1%} "
        f"in {runs['round'].max()} rounds, with {right[row.part]:.0%} of the picks right. Against "
        f"the matching start it ends at {with_interval(row.difference, row.low, row.high)}."
        for row in rows.itertuples()
    ]
    behind = rows[rows["significant"] & (rows["difference"] < 0)]["part"]
    if behind.empty:
        return "In the end no non-matching start is clearly behind the matching one.", details
    names = joined(f"“{part}”" for part in behind)
    return f"Still clearly behind the matching start in the end: {names}.", details


def _conclusions(runs: pd.DataFrame) -> dict[str, list[dict[str, str]]]:
    return {
        variant: conclusions(boxes(outcomes(own), "accuracy", FACTORS))
        for variant, own in runs.groupby("variant", sort=False)
    }


def _survivors(judged: Mapping[str, list[dict[str, str]]]) -> str:
    said = []
    for claims in zip(*judged.values(), strict=True):
        verdicts = dict(zip(judged, (claim["verdict"] for claim in claims), strict=True))
        failed = [f"“{name}”" for name, verdict in verdicts.items() if verdict == "does not hold"]
        whole = list(verdicts.values()).count("holds")
        untested = [f"“{name}”" for name, verdict in verdicts.items() if verdict == UNTESTED]
        outcome = f"survives all {len(judged)} variants, {whole} of them without exception"
        if failed:
            outcome = f"fails under {joined(failed)}"
        elif untested:
            outcome = f"is {UNTESTED} under {joined(untested)}, for lack of the starts to compare"
        said.append(f"“{claims[0]['claim']}” {outcome}.")
    return " ".join(said)


def _constant_answers(runs: pd.DataFrame) -> list[str]:
    svms = runs[(runs["pair"] == "svm") & (runs["learner"] != "joint") & (runs["round"] > 0)]
    shares = (svms["commonest_answer"] >= ONE_ANSWER).groupby(svms["variant"], sort=False).mean()
    return [
        f"Under “{variant}”, {share:.0%} of the SVM pair's learners give nearly every test row the "
        "same answer."
        for variant, share in shares.items()
        if share >= 0.1
    ]
