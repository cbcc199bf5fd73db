"""The report in Chromium, opened as a local file."""

import os
import shlex
import shutil

import pandas as pd
import pytest

from secateur import C45Classifier, CARTClassifier, CARTRegressor, ID3Classifier, MaxEntClassifier, load
from secateur.cli import run
from secateur.views.report.maxent_page import write_maxent_report
from tests.tables import mixed_table

pytestmark = pytest.mark.filterwarnings("ignore:cv has no effect")  # it does here: it gives the report its folds
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report. Afterwards, the page must have logged nothing and asked for nothing but itself."""
    path, problems = tmp_path / "report.html", []
    page = browser.new_page(offline=True)
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))

    def opened(model, X, y, width=1280):
        if isinstance(model, MaxEntClassifier):
            write_maxent_report(model.model_, path, X, y)
        else:
            model.report(path, X, y)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert not problems


def rules_on(page):
    return page.locator("#rules li").all_text_contents()


def rules_of(tree):
    return [str(rule) for rule in tree.rules()]


def test_the_slider_walks_the_sequence_by_keyboard(visit, penguins):
    tree = penguins[0]
    page, sizes = visit(*penguins), tree.cp_table_["n_leaves"][::-1]
    assert rules_on(page) == rules_of(tree)
    page.press("#slider", "Home")
    cursors = []
    for size, next_size in zip(sizes, [*sizes[1:], 1], strict=True):
        assert page.inner_text("#status").startswith(f"{size} lea")
        for shown, rule in zip(rules_on(page), tree.prune(n_leaves=size).rules(), strict=True):
            is_tiny_and_pruned = rule.support < 5 and size > tree.get_n_leaves()
            assert shown == str(rule) or (is_tiny_and_pruned and shown.startswith(str(rule).partition(" then ")[0]))
        # Each split that is marked takes one leaf with it.
        assert page.locator("#tree .falls").count() == size - next_size
        cursors.append(float(page.get_attribute("#curve .cursor", "x1")))
        page.keyboard.press("ArrowRight")
    assert cursors == sorted(set(cursors))


def test_the_command_gives_the_tree_in_view(visit, penguins, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    penguins[0].save("model.json")
    page = visit(*penguins)
    page.click("#slider")
    page.click("#cut")
    assert run(shlex.split(page.inner_text("#command"))[1:]) == 0
    assert rules_on(page) == rules_of(load("pruned.json")) != rules_of(penguins[0])


def test_a_click_or_a_key_shows_a_node(visit, penguins):
    page = visit(*penguins)
    page.click('[data-node="0"]')
    shown = page.inner_text("#node")
    assert all(text in shown for text in ("344 rows", "flipper_length_mm < 206.5", "chosen", "bill_depth_mm >= 16.35"))
    page.keyboard.press("Escape")
    assert page.is_hidden("#node")
    page.focus("#cut")
    for key in "Tab", "ArrowDown", "Enter":
        page.keyboard.press(key)
    assert page.inner_text("#node > h3") == "flipper_length_mm < 206.5"
    page.press("#slider", "End")
    assert page.is_hidden("#node")


def test_a_tree_that_is_not_in_the_sequence(visit):
    X, y = mixed_table(2, n_rows=90, n_classes=3, missing=0.1)
    tree = C45Classifier(cv=2).fit(X, y)
    page = visit(tree, X, y)
    assert "as fitted" in page.inner_text("#status") and page.is_hidden("#command")
    assert rules_on(page) == rules_of(tree)[:25]
    page.press("#slider", "End")
    assert rules_on(page) == rules_of(tree.prune(n_leaves=1))
    page.click("#choices button")
    page.click('[data-node="0"]')
    assert "gain ratio" in page.inner_text("#node")


def test_users_text_stays_text_at_phone_width(visit, awkward):
    name = "</script><img src=x>" + "long_" * 20
    X, y = pd.DataFrame({name: awkward * 2}), pd.Series(awkward * 2, name="</title><u>")
    tree = ID3Classifier(cv=2).fit(X, y)
    page = visit(tree, X, y, width=360)
    page.click('[data-node="0"]')
    assert rules_on(page) == rules_of(tree)
    assert page.title().startswith("</title><u>")
    assert set(awkward) <= set(page.locator("#confusion th").all_text_contents())
    assert page.locator("img, u").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_large_tree_is_drawn_in_part_and_opens_on_demand(visit):
    X, y = mixed_table(3, n_rows=500, n_classes=0)
    page = visit(CARTRegressor(pruning=None, cv=2).fit(X[["smooth"]], y), X[["smooth"]], y)
    n_drawn = page.locator(".node").count()
    assert n_drawn < 60 and page.is_visible("#overview") and page.is_visible("#residuals")
    page.locator(".node", has_text="leaves").last.click()
    assert page.locator(".node").count() == n_drawn + 2
    page.click("#more-rules")
    assert len(rules_on(page)) == 100
    page.keyboard.press("Escape")
    page.click("#overview", position={"x": 5, "y": 1})
    assert page.inner_text("#node > h3") == "All rows"


def test_a_root_alone(visit):
    X, y = [[0.0]] * 3, ["a", "a", "b"]
    page = visit(CARTClassifier().fit(X, y), X, y)
    assert "Only the root" in page.inner_text("#weakest")


def test_a_maximum_entropy_report_fits_a_phone(visit, penguins):
    _, X, y = penguins
    page = visit(MaxEntClassifier().fit(X, y), X, y, width=360)
    assert all(page.is_visible(part) for part in ("#weights table", "#constraints table", "#convergence", "#confusion"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
