"""The thesis's experiment: co-train from a draw, and score after every round."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from selflabel.learners.cotraining_loop import Schedule, co_train, joint_scores
from selflabel.learners.protocol import Labelled
from selflabel.learners.scores import winners
from selflabel.storage import Rows
from selflabel.studies.conditions import Condition
from selflabel.studies.corpus import Corpus
from selflabel.studies.draws import Draw
from selflabel.studies.scoring import against_the_rest
from selflabel.studies.teams import Team, make_learners


def run_conditions(
    corpus: Corpus,
    teams: Mapping[Condition, Team],
    draw_for: Callable[[Condition, int], Draw],
    settings: Mapping[str, Any],
) -> Rows:
    """A row for each condition, run, scored round and learner."""
    rows = []
    for condition, team in teams.items():
        truth = corpus.truth(condition.positive)
        for run in range(1, settings["runs"] + 1):
            place = condition._asdict() | {"run": run}
            scores = run_draw(corpus, truth, draw_for(condition, run), team, settings)
            rows += [place | row for row in scores]
    return rows


def run_draw(
    corpus: Corpus, truth: np.ndarray, draw: Draw, team: Team, settings: Mapping[str, Any]
) -> Rows:
    n_classes = int(truth.max()) + 1
    picks = np.full(n_classes, settings["picks"])
    schedule = Schedule(
        settings["rounds"], settings["buffer_size"], picks, settings["picks_in_ratio"]
    )
    training = np.concatenate([draw.first, draw.unlabelled[: schedule.rows_needed(len(team))]])
    learners = make_learners(
        team, corpus, np.concatenate([training, draw.test]), n_classes, settings
    )
    given = len(draw.first)
    start = Labelled.given(np.arange(given), truth[draw.first])

    test, answers = slice(len(training), None), truth[draw.test]
    names = [f"h{number}" for number in range(1, len(team) + 1)] + ["joint"]
    about_draw = {
        "always_negative": float(np.mean(answers == 0)),
        "first_positives": int(np.count_nonzero(start.labels)),
        "draw": draw.checksum,
    }
    rows = []
    steps = co_train(learners, start, np.arange(given, len(training)), schedule)
    for round_number, labelled in enumerate(steps):
        if not settings["score_every_round"] and 0 < round_number < schedule.rounds:
            continue
        right = labelled.labels[given:] == truth[training[labelled.rows[given:]]]
        about_round = {
            "labelled": len(labelled.rows),
            "pseudo_labels": len(right),
            "pseudo_right": int(right.sum()),
        }
        opinions = [learner.probabilities(test) for learner in learners]
        for name, scores in zip(names, [*opinions, joint_scores(opinions)], strict=True):
            measured = against_the_rest(winners(scores), answers)
            rows.append(
                {"round": round_number, "learner": name, **measured, **about_round, **about_draw}
            )
    return rows
