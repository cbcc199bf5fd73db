"""Text, Markdown and HTML, from Python and from the command."""

import re
import sys
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from secateur import C45Classifier, ID3Classifier, load_example
from secateur.cli import run
from secateur.steps import Steps
from secateur.steps.document import Grid, figure, fraction

AWKWARD = ["<script>x</script>", "a|b", "*c* _d_ ~~e~~", "[f](g)", "```", "&lt; \\", "$h$ #", "<!-- i", "\x1b[31m\n"]
LOAN = ["steps", "example:loan", "--target", "类别", "--algorithm", "id3"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        if data.strip() and self.tags[-1] != "style":
            self.texts.append(data.strip())


def loan_steps():
    loan = load_example("loan")
    return ID3Classifier().steps(loan.drop("类别"), loan["类别"])


def test_markdown_and_html_say_the_same_and_users_text_stays_text():
    X = pd.DataFrame({"<b>one</b>": AWKWARD, "**two** |": AWKWARD[:3] * 3})
    steps = ID3Classifier().steps(X, pd.Series(["<i>", "`j`", "k|"] * 3, name="<u>"))
    html, markdown = (
        Page(steps._repr_html_()),
        Page(MarkdownIt("js-default", {"html": True}).render(steps.to_markdown())),
    )
    assert html.texts == markdown.texts
    ours = {"div", "style", "h1", "h2", "h3", "p", "table", "thead", "tbody", "tr", "th", "td", "pre", "code"}
    assert set(html.tags + markdown.tags) <= ours
    assert all(f"<b>one</b> = {text}" in html.texts for text in AWKWARD[:-1])
    assert "\x1b" not in str(steps)


def test_chinese_lines_up():
    lines = str(loan_steps()).splitlines()
    first = lines.index("The scores:") + 2
    assert len({cell_len(line.removesuffix("  best")) for line in lines[first : first + 5]}) == 1


@pytest.mark.parametrize("width", [50, 80, 100])
@pytest.mark.parametrize(("name", "target"), [("penguins", "species"), ("watermelon", "好瓜")])
def test_text_fits_and_keeps_every_figure_whole(name, target, width):
    data = load_example(name)
    steps = C45Classifier().steps(data.drop(target), data[target])
    text = steps.to_text(width)
    assert max(map(cell_len, text.splitlines())) <= width
    wide, narrow = (Counter(re.findall(r"\d+\.\d+", each)) for each in (steps.to_text(1000), text))
    assert wide <= narrow


def test_a_narrow_table_breaks_headings_then_text_and_then_comes_in_parts():
    steps = Steps([Grid.of([{"name": "色泽", "split info": 1.5, "gain ratio": 0.25, "": "under the average"}])])
    assert steps.to_text(31).splitlines() == [
        "        split   gain",
        "  name   info  ratio",
        "  色泽  1.500  0.250  under the",
        "                      average",
    ]
    assert steps.to_text(24).splitlines()[:3] == ["  name  split info", "  色泽       1.500", ""]


def test_the_command_fits_the_terminal_but_not_a_file(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("TERM", "xterm")
    assert run(LOAN) == run([*LOAN, "-o", str(tmp_path / "a.txt")]) == 0
    assert capsys.readouterr().out == loan_steps().to_text(60) + "\n"
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == f"{loan_steps()}\n"


def test_compare_names_every_tree_that_ties(capsys):
    assert run(["compare", "example:loan", "--target", "类别", "--json"]) == 0
    assert re.search(r"The lowest held-out error, \S+ is shared by .+ and ", capsys.readouterr().out)


def test_spelling():
    assert [figure(value) for value in (0.97095, 0.0, 0.006046, 1234.5, 2.5e-12)] == [
        "0.971",
        "0.000",
        "0.00605",
        "1234.500",
        "2.5e-12",
    ]
    assert [fraction(value) for value in (7 / 15, 2.0, 0.123456789)] == ["7/15", "2", "0.123"]


def test_the_command_prints_what_python_does(capsys):
    assert run(LOAN) == 0
    assert capsys.readouterr().out == f"{loan_steps()}\n"
    assert run([*LOAN, "--to", "markdown"]) == 0
    assert capsys.readouterr().out == loan_steps().to_markdown()


@pytest.mark.parametrize(("name", "start"), [("a.md", "# ID3"), ("a.HTML", "<!DOCTYPE html>"), ("a.txt", "ID3")])
def test_the_command_writes_the_format_that_the_name_asks_for(name, start, tmp_path):
    assert run([*LOAN, "-o", str(tmp_path / name)]) == 0
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_the_command_says_what_it_left_out(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("id,x,y\n1,1,a\n2,2,\n3,3,b\n4,4,b\n")
    assert run(["steps", str(tmp_path / "a.csv"), "--target", "y"]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "Dropped 1 row with no y. A dropped row has no number. Columns left out: id." in said


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["-o", "a.csv"], "does not end in"),
        (["--depth", "-1"], "--depth must be"),
        (["--ties", "keep"], "no effect"),
        (["--cv", "5"], "no folds are made"),
        (["--pruning", "cost-complexity", "--alpha", "0.1", "--cv", "5"], "no folds are made"),
    ],
)
def test_a_mistake_gets_one_line(more, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run([*LOAN, *more]) == 2
    assert cause in capsys.readouterr().err
    assert not list(Path().iterdir())


def test_the_docs_quote_what_their_examples_print(capsys):
    page, scope = (Path(__file__).parents[2] / "docs/textbook.md").read_text(encoding="utf-8"), {}
    for language, block in re.findall(r"^```(python|text)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if language == "python":
            exec(block, scope)
            printed = capsys.readouterr().out
        else:
            assert block in printed
