import re
import resource
import signal

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from checkouts import checkout, make_pictures, start
from page_inputs import MARKUP, NAMES
from selflabel.io.annotations import read_annotations


@pytest.fixture
def on_disk(page, tmp_path):
    """The labels in the file, once the page says that all is saved."""

    def read():
        expect(page.locator("#saved")).to_have_text("Saved")
        answers = read_annotations(tmp_path / "annotations/mine.csv")
        return {answer.id: answer.label for answer in answers}

    return read


def shown(page):
    return page.locator(".actions .id").inner_text()


def truth(item, names=NAMES):
    return names[int(item.partition(".")[0]) % len(names)]


def enter(page, text):
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def answer(page, count, class_of=truth):
    """Types the class of the next `count` items."""
    given = {}
    for _ in range(count):
        item = shown(page)
        given[item] = class_of(item)
        enter(page, given[item])
        expect(page.locator(".actions .id", has_text=re.compile(f"^{item}$"))).to_have_count(0)
    return given


def visit(page, view):
    page.get_by_role("link", name=view, exact=True).press("Enter")
    expect(page.locator("nav [aria-current]")).to_have_text(view)


def test_labelling_by_keyboard_with_skip_undo_and_second_thoughts(page, serving, on_disk):
    serving(kind="pictures")
    page.keyboard.press("Space")
    expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 30)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Finish").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("at least two classes")
    page.keyboard.press("Escape")
    given = answer(page, 12)
    assert on_disk() == given
    first_class, skipped = next(iter(given.values())), shown(page)
    page.keyboard.press("ArrowRight")
    assert on_disk() == given | {skipped: ""}
    page.keyboard.press("Control+z")
    assert (shown(page), on_disk()) == (skipped, given)
    for key in ("ArrowLeft", "ArrowLeft", "1"):
        page.keyboard.press(key)
    given[list(given)[-2]] = first_class
    assert (shown(page), on_disk()) == (skipped, given)
    expect(page.locator("#progress")).to_have_text("12 labelled by you + 78 by the model")
    guess = page.locator(".guesses bdi").first.inner_text()
    for _ in range(4):  # a key that is held down
        page.keyboard.down("Enter")
    assert on_disk() == given | {skipped: guess}


def test_many_classes_typos_and_markup(page, serving, on_disk):
    names = [f"{a} {b}" for a in ("red", "green", "blue") for b in ("oak", "ash", "elm", "yew")]
    serving(names=[*names, MARKUP], given=26)
    expect(page.locator(".stage p")).to_contain_text(MARKUP)
    expect(page.locator("#classes")).to_contain_text(MARKUP)
    item = shown(page)
    enter(page, "NA")
    expect(page.locator("#toast")).to_contain_text("means “no label”")
    enter(page, "ye re")
    assert on_disk() == {item: "red yew"}
    item = shown(page)
    enter(page, "gren oak")
    expect(page.get_by_role("dialog")).to_contain_text("Did you mean “green oak”?")
    page.keyboard.press("Enter")
    expect(page.locator(".actions .id")).not_to_have_text(item)
    assert on_disk()[item] == "green oak"
    assert page.locator("b, img").count() == 0


def test_review_moves_many_at_once_and_a_merge_is_undone_after_a_reload(page, serving, on_disk):
    serving(kind="pictures", given=9)
    visit(page, "Review")
    tiles = page.locator(".tile")
    expect(tiles).to_have_count(27)
    ids = [tile.get_attribute("title") for tile in tiles.all()]
    assert {truth(item) for item in ids} == {"bark"} and on_disk() == {}
    tiles.nth(0).click()
    tiles.nth(2).click(modifiers=["Shift"])
    page.locator(".class", has_text="sand").click()
    page.keyboard.press("Control+a")
    page.keyboard.press("Enter")
    moved = dict.fromkeys(ids[:3], "sand")
    assert on_disk() == dict.fromkeys(ids, "bark") | moved
    page.get_by_role("button", name="Undo").click()
    assert on_disk() == moved

    page.get_by_role("button", name="Rename or merge moss").click()
    enter(page, "Sand")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.locator(".class bdi")).to_have_text(["bark", "sand"])
    assert on_disk() == moved | dict.fromkeys(["1.tif", "4.tif", "7.tif"], "sand")
    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".class bdi")).to_have_text(NAMES)

    visit(page, "Answers")
    expect(tiles).to_have_count(12)
    for key in ("ArrowRight", "Space", "Shift+ArrowRight", "Shift+ArrowRight", "2"):
        page.keyboard.press(key)
    assert on_disk() == dict.fromkeys(moved, "moss")


def test_a_hunt_starts_from_one_positive_and_its_check_is_blind(page, serving):
    names = ["river", *(f"land {n}" for n in range(9))]
    serving(names=names, given=1, find="River")
    expect(page.locator("nav [aria-current]")).to_have_text("Find")

    def class_of(item):
        return "river" if truth(item, names) == "river" else "other"

    assert set(answer(page, 4, class_of).values()) == {"river"}
    expect(page.locator(".toolbar")).to_contain_text("Found 4 in your last 4.")
    answer(page, 10, class_of)
    visit(page, "Check")
    for number in range(1, 11):
        expect(page.locator(".toolbar strong")).to_have_text(f"{number} of 10")
        assert "%" not in page.locator("body").inner_text()
        assert page.locator(".guesses, .count").count() == 0
        answer(page, 1, class_of)
    result = page.locator(".result")
    expect(result).to_contain_text('Always answering "other" would have been right on 10')
    expect(result).to_contain_text('too few items of "river" (0)')
    page.get_by_role("button", name="Check 10 more").click()
    expect(page.locator(".toolbar strong")).to_have_text("11 of 20")


def test_answers_outlive_a_full_disk_a_reload_two_tabs_and_a_kill(page, serving, on_disk, tmp_path):
    server = serving(given=9)
    given, file = answer(page, 2), tmp_path / "annotations/mine.csv"
    assert on_disk() == given
    limits = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (file.stat().st_size + 20, limits[1]))
    given |= answer(page, 2)
    expect(page.get_by_role("alert")).to_contain_text("Could not save 2 answers. File too large.")
    page.once("dialog", lambda warning: warning.accept())
    page.reload()
    expect(page.locator("#saved")).to_have_text("Not saved")
    assert len(read_annotations(file)) == 2
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, limits)
    assert on_disk() == given

    other = page.context.new_page()
    other.goto(page.url)
    given |= answer(other, 2)
    expect(other.locator("#saved")).to_have_text("Saved")
    server.kill()
    enter(other, "moss")
    expect(other.get_by_role("alert")).to_contain_text("selflabel has stopped")
    other.close()
    server = serving(given=9)
    expect(page.locator("#progress strong")).to_have_text("15")
    server.send_signal(signal.SIGINT)
    assert "The same command carries on" in server.communicate()[0]
    assert on_disk() == given


def test_the_browser_is_opened_and_the_log_has_no_token(page, serving, tmp_path):
    opener = tmp_path / "opener"
    opener.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    opener.chmod(0o755)
    (tmp_path / "opened").touch()
    server = serving(opener=str(opener), given=9)
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_role("dialog")).to_contain_text("its accuracy is unknown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Finished")).to_be_visible()
    assert server.wait(30) == 0
    assert (tmp_path / "opened").read_text().strip() == page.url
    log = (tmp_path / "annotate.log").read_text()
    assert "\nTrue\n" in log and page.url.split("/")[3] not in log


def own_pictures(folder):
    """Loose pictures whose names say nothing of their class."""
    (folder / "mine").mkdir()
    make_pictures(folder / "classes", NAMES, each=15, side=32)
    for place, name in enumerate(NAMES):
        for number, file in enumerate(sorted((folder / "classes" / name).iterdir())):
            file.rename(folder / f"mine/{3 * number + place}.png")
    return "data=mine", "picture_model=none"


def own_texts(folder):
    rng = np.random.default_rng(0)
    words = [
        "oak trunk rough brown tree",
        "soft green damp shade stone",
        "dune dry beach grain sun",
    ]
    texts = [f"We saw {' '.join(rng.choice(words[n % 3].split(), 8))} there" for n in range(45)]
    table = pd.DataFrame({"id": [f"{n}.txt" for n in range(45)], "text": texts})
    table.to_csv(folder / "mine.csv", index=False)
    return "data=mine.csv", "text_model=none"


@pytest.mark.parametrize("make", [own_pictures, own_texts])
def test_from_the_command_to_finish_to_the_labels(page, address_of, tmp_path, make):
    settings = make(checkout(tmp_path))
    run = start(
        tmp_path, "annotate", "--config", *settings, "check_count=5", env={"BROWSER": "true"}
    )
    page.goto(address_of(run))
    given = answer(page, 9)
    visit(page, "Check")
    expect(page.locator(".toolbar strong")).to_have_text("1 of 5")
    given |= answer(page, 4) | answer(page, 1, lambda _: "clay")
    accuracy = page.locator(".result p", has_text="The model was right").inner_text()
    page.get_by_role("button", name="Finish").click()
    page.get_by_role("dialog").get_by_role("button", name="Finish").click()
    printed = run.communicate(timeout=300)[0]
    assert run.returncode == 0, printed
    assert accuracy in " ".join(printed.split())
    labels = pd.read_csv(tmp_path / "results/mine/labels.csv", index_col="id")["label"]
    assert labels[list(given)].to_dict() == given
    assert np.mean([label == truth(item) for item, label in labels.items()]) > 0.9
