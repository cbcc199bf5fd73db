"""Totals, statistics and notes below the data, and the data that only looks like them."""

import random

import pytest

ROWS = [f"P{i},{20 + i},{i % 5 + 0.5},{'ab'[i % 2]}\n" for i in range(20)]
BODY = "id,age,x,y\n" + "".join(ROWS)


@pytest.mark.parametrize("sep", ",;")
@pytest.mark.parametrize(
    "footer",
    [
        "Total,590,50,\nMean,29.5,2.5,\n",
        "Min,20,0.5,\nMax,39,4.5,\nSD,5.92,1.45,\n",
        "Mean,29.5,2.5,\n",
        "Total (n=20),590,12%,\n",
        ",590,,\n",
        "All wards,590,50,\n",
        "Source: registry,,,\n",
        "注：数据来源于病案室,,,\nP1 left,,,\n",
        "Values are as recorded on admission,,,\n",
        "\nDraft\n",
        "(20 rows affected)\n",
        "\x1a",
    ],
)
def test_a_footer_is_skipped(read_text, footer, sep):
    text = BODY + footer if sep == "," else (BODY + footer).replace(",", ";").replace(".", ",")
    assert read_text(text).table.equals(read_text(BODY).table)


@pytest.mark.parametrize("row", ["Total,41,0.5,a", "Max,39,4.5,", "SD,20,,", "Average,35,1.5,a", "P20,,,", ",30,,"])
def test_data_that_looks_like_a_footer_is_kept(read_text, row):
    assert read_text(f"{BODY}{row}\n").table.height == 21


def test_a_small_sum_may_be_chance(read_text):
    assert read_text("n,x\n1,5\n2,6\n3,\n").table.height == 3
    assert read_text("op,age,y\nPartial,50,1\nPartial,61,0\nTotal,70,1\n").table.height == 3


def test_a_total_that_does_not_add_up_is_refused(read_text):
    text = BODY + "Total,700,60,\n"
    with pytest.raises(ValueError, match=r"'id' has 'Total' in line 22.*--categorical"):
        read_text(text)
    assert read_text(text, categorical="ID").table.height == 21


@pytest.mark.parametrize("label", ["小计", "North Total"])
def test_subtotals(read_text, label):
    text = f"id,age,x,y\n{''.join(ROWS[:10])}{label},245,25,\n{''.join(ROWS[10:])}{label},345,25,\nTotal,590,50,\n"
    reading = read_text(text)
    assert reading.table.equals(read_text(BODY).table)
    assert reading.places.to_list() == [*range(10), *range(11, 21)]
    with pytest.raises(ValueError, match="line 12"):
        read_text(text.replace("245,25", "999,99"))


@pytest.mark.filterwarnings("error")
def test_subtotals_beside_an_infinite_value(read_text):
    text = "id,n,x\na,1,inf\nb,2,1\nTotal,3,\nc,3,1\nd,4,1\nTotal,7,\n"
    assert read_text(text).table["id"].to_list() == list("abcd")


def test_no_row_of_a_random_table_is_lost(read_text):
    draw = random.Random(0)
    labels = ["Total", "Partial", "Average", "Max"]
    for _ in range(100):
        rows = [f"{draw.choice(labels)},{draw.randrange(30, 60)},{draw.randrange(2)}\n" for _ in range(30)]
        assert read_text("op,age,y\n" + "".join(rows), sep=",").table.height == 30
