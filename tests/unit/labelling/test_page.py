import errno
import io
import os
import socket
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from page_inputs import MARKUP, NAMES, page_inputs
from selflabel.errors import InputError
from selflabel.io.annotations import Answer, read_annotations
from selflabel.labelling.checking import draw_for_checking
from selflabel.labelling.page.server import create_app, serve
from selflabel.labelling.page.session import Session
from selflabel.learners.suggest import ActiveLearner


class Tab:
    """Makes the calls that the page makes, to a server of its own."""

    def __init__(self, folder, **options):
        self.inputs = page_inputs(folder, **options)
        self.session, self.finished = Session(*self.inputs), threading.Event()
        self.client = create_app(self.session, "token", self.finished).test_client()

    def post(self, path, **body):
        return self.client.post(f"/token/{path}", json=body)

    def save(self, rows, label, kind="label", **more):
        body = {"key": uuid.uuid4().hex, "rows": list(rows), "label": label, "kind": kind} | more
        assert self.post("save", **body).status_code == 200
        return body["key"]

    def offer(self, view, name="", count=100, exclude=()):
        return self.post("offer", view=view, name=name, count=count, exclude=list(exclude)).json

    def rows(self, *arguments, **options):
        return [item["row"] for item in self.offer(*arguments, **options)["items"]]

    def classes(self):
        return {name: tuple(counts) for name, *counts in self.post("state").json["classes"]}

    def answers(self):
        return read_annotations(self.session.path)


@pytest.fixture
def tab(tmp_path):
    return Tab(tmp_path, given=9)


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/token/", {"Host": "127.0.0.1:8000"}, 200),
        ("/token/main.js", {"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ("/", {}, 403),
        ("/tokem/main.js", {}, 403),
        ("/tökén/", {}, 403),
        ("/token/", {"Host": "elsewhere.test"}, 403),
        ("/token/", {"Host": "localhost.elsewhere.test:8000"}, 403),
        ("/token/", {"Origin": "http://elsewhere.test"}, 403),
        ("/token/", {"Origin": "null"}, 403),
        ("/token/", {"Host": "localhost:8000", "Origin": "http://localhost:8001"}, 403),
        ("/token/../base.html", {}, 404),
        ("/token/picture/0/small", {}, 404),
    ],
)
def test_only_the_printed_address_leads_to_the_page(tab, path, headers, status):
    with tab.client.get(path, headers=headers) as response:
        assert response.status_code == status
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none';")


@pytest.mark.parametrize(
    "change", [{"rows": [-1]}, {"rows": ["1"]}, {"kind": "undo"}, {"label": 5}]
)
def test_a_malformed_answer_is_refused(tab, change):
    body = {"key": "k", "rows": [20], "label": "moss", "kind": "label"} | change
    assert tab.post("save", **body).status_code == 400
    assert tab.answers() == []


def test_a_deep_tiff_is_shown_on_the_folders_scale(tmp_path):
    client = Tab(tmp_path, kind="pictures", count=10).client
    shown = np.asarray(Image.open(io.BytesIO(client.get("/token/picture/5/large").data)))
    assert shown.shape == (20, 30, 3) and abs(shown.mean() - 128) < 2
    assert client.get("/token/picture/10/large").status_code == 404


def test_a_row_comes_with_its_texts_and_cells(tab):
    first, second = tab.offer("given", count=2)["items"]
    assert first["texts"] == [["text", f"Text 0 {MARKUP}"]]
    assert (first["cells"], second["cells"]) == ([["size", ""]], [["size", "1"]])


def test_the_next_items_are_the_learners_and_looking_at_guesses_saves_none(tab):
    dataset = tab.inputs[1]
    codes = np.where(np.arange(90) < 9, np.arange(90) % 3, -1)
    learner = ActiveLearner(dataset.X, list(dataset.views.values()), 0).fit(codes)
    assert tab.rows("next", count=5) == learner.suggest(5).tolist()
    sure = tab.offer("sure", "moss")
    assert sorted(item["row"] for item in sure["items"]) == list(range(10, 90, 3))
    chances = [item["guesses"][0][1] for item in sure["items"]]
    assert chances == sorted(chances, reverse=True)
    assert tab.rows("unsure", "moss") == tab.rows("sure", "moss")[::-1]
    assert dict(sure["guessed"]) == dict.fromkeys(NAMES, 27)
    assert tab.answers() == []


def test_one_positive_is_enough_for_a_hunt(tmp_path):
    assert {row % 3 for row in Tab(tmp_path, given=1).rows("find", "bark", count=10)} == {0}


def test_a_mistaken_label_is_doubted_until_the_person_insists(tmp_path):
    tab = Tab(tmp_path, given=30)
    tab.save([30], "sand")
    assert tab.rows("doubted") == [30]
    tab.save([30], "sand")
    assert tab.rows("doubted") == []


def test_no_view_asks_again_about_an_answered_item(tab):
    tab.save([10], "moss")
    tab.save([13], "moss", "check")
    tab.save([16], "", "skip")
    for view in ("next", "find", "check", "sure", "unsure", "unfamiliar"):
        rows = tab.rows(view, "moss", exclude=[19])
        assert 22 in rows and not {1, 10, 13, 16, 19} & set(rows), view
    assert (tab.rows("given")[0], tab.rows("checked"), tab.rows("skipped")) == (10, [13], [16])


def test_checks_are_drawn_blind_stay_checks_and_teach_nothing(tab):
    offer, guesses = tab.offer("check", count=10), tab.offer("sure", "moss")["items"]
    ids, rows = ([item[key] for item in offer["items"]] for key in ("id", "row"))
    assert ids == draw_for_checking(tab.inputs[0].ids[9:], 10, 0)
    assert not any(name in str(offer) for name in NAMES)
    for row in rows:
        tab.save([row], NAMES[row % 3], "check")
    tab.save(rows[:1], "clay")
    assert tab.classes()["clay"] == (0, 1)
    assert tab.offer("sure", "moss")["items"] == [g for g in guesses if g["row"] not in rows]
    assert tab.post("estimate").json["sentences"][0].startswith("The model was right on 9 of 10 ")


def test_a_merge_moves_labels_from_files_and_checks_and_can_be_undone(tab):
    tab.save([10], "moss")
    tab.save([13], "moss", "check")
    before, answers = tab.classes(), tab.answers()
    key = tab.save([], "sand", old="moss")
    assert tab.classes() == {"bark": (3, 0), "sand": (7, 1)}
    tab.post("undo", key=key)
    assert (tab.classes(), set(tab.answers())) == (before, set(answers))


def test_a_label_from_a_file_can_be_withdrawn(tab):
    tab.save([0], "")
    assert tab.classes()["bark"] == (2, 0) and 0 in tab.rows("sure", "bark")


def test_a_step_that_is_sent_twice_is_undone_by_one_undo(tab):
    tab.save([20], "moss", key="once")
    tab.save([20], "moss", key="once")
    tab.post("undo", key="once")
    assert tab.answers() == []


def test_neither_undo_nor_skip_wipes_out_another_servers_later_label(tab, tmp_path):
    key = tab.save([20, 21], "moss")
    Tab(tmp_path, given=9).save([21, 22], "bark")
    tab.post("undo", key=key)
    tab.save([22], "", "skip")
    assert tab.answers() == [Answer("21.txt", "bark"), Answer("22.txt", "bark")]


def test_two_servers_that_save_at_once_lose_nothing(tab, tmp_path):
    tabs = [tab, Tab(tmp_path)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda row: tabs[row % 2].save([row], "clay"), range(10, 50)))
    assert len(tab.answers()) == 40


def test_saving_does_not_wait_for_learning(tab, monkeypatch):
    learning, saved = threading.Event(), threading.Event()

    def fit(*_):
        learning.set()
        assert saved.wait(20)

    monkeypatch.setattr(ActiveLearner, "fit", fit)
    with ThreadPoolExecutor(1) as pool:
        estimate = pool.submit(tab.session.estimate)
        assert learning.wait(20)
        tab.save([20], "sand")
        saved.set()
        estimate.result()


def test_a_full_disk_is_reported_and_the_same_step_succeeds_later(tab, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        response = tab.post("save", key="k", rows=[20], label="sand", kind="label")
    assert (response.status_code, response.json) == (503, {"error": "No space left on device"})
    assert tab.answers() == []
    tab.save([20], "sand", key="k")
    assert tab.answers() == [Answer("20.txt", "sand")]


def test_an_answer_follows_its_row_in_a_table_without_ids(tmp_path):
    tab = Tab(tmp_path, numbered=True)
    tab.save([2], "sand")
    items, _, labels, path, _ = tab.inputs
    turned = replace(items, table=replace(items.table, cells=items.table.cells[::-1]))
    assert labels.with_annotations(turned, path).given == {"88": "sand"}


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        (" MOSS ", {"name": "moss", "similar": []}),
        ("mosss", {"name": "mosss", "similar": ["moss"]}),
        ("clay", {"name": "clay", "similar": []}),
        ("NA", {"error": "In tables, “NA” means “no label”. Please choose another name."}),
    ],
)
def test_a_typed_name_is_held_against_the_known_classes(tab, typed, verdict):
    assert tab.post("vet", typed=typed, classes=NAMES).json == verdict


def test_finishing_needs_two_classes(tmp_path):
    tab = Tab(tmp_path, given=1)
    assert "two classes" in tab.post("finish").json["error"] and not tab.finished.is_set()
    tab.save([1], "moss")
    tab.post("finish").close()
    assert tab.finished.is_set()


def test_a_port_in_use_is_named_with_the_cure(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(InputError, match=f"port: cannot listen on {port} .*leave out port="):
            serve(*page_inputs(tmp_path, port=port))
