import csv
import io
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest

from algorithms.text import UserError
from datasets import (
    Recipe,
    decode_drawing,
    encode_drawing,
    from_drawing,
    prepare,
    read_table,
    to_csv,
)
from tests.datasets.exported import assert_code_matches


def test_a_link_restores_exactly_the_drawing_that_was_fitted():
    rng = np.random.default_rng(0)
    points = [[0, 0, 0], [10, 10, 5], *np.c_[rng.uniform(0, 10, (98, 2)), np.arange(98) % 6]]
    token = encode_drawing(points)
    assert len(token) == 400 and quote(token, safe="") == token
    np.testing.assert_allclose(decode_drawing(token), points, atol=0.005)
    drawn, restored = from_drawing(points), from_drawing(decode_drawing(token))
    assert drawn.key == restored.key != from_drawing(points[1:]).key
    assert_code_matches(prepare(drawn, Recipe.of(drawn, task="classes")))
    assert decode_drawing(encode_drawing([])) == []


@pytest.mark.parametrize("token", ["abc", "____", "a b!", "é123", "AA=="])
def test_a_bad_token(token):
    with pytest.raises(ValueError):
        decode_drawing(token)


@pytest.mark.parametrize(
    "points", [[], [[1, 2, 6]], [[np.nan, 2, 0]], [[1, 2]], [[1, 1, 0]] * 5001]
)
def test_a_bad_drawing(points):
    with pytest.raises(UserError):
        from_drawing(points)


def test_csv_for_a_spreadsheet():
    cells = ["北京", "=1+1", " @A1", "-2+3", "-2.5", "00123", None]
    frame = pd.DataFrame({"=name": cells, "n": -1.5, "kind": pd.Categorical(["+x()"] * 7)})
    content = to_csv(frame)
    assert content.startswith(b"\xef\xbb\xbf") and frame["=name"][1] == "=1+1"
    names, numbers, kinds = zip(*csv.reader(content.decode("utf-8-sig").splitlines()), strict=True)
    assert names == ("'=name", "北京", "'=1+1", "' @A1", "'-2+3", "-2.5", "00123", "")
    assert set(numbers[1:]) == {"-1.5"} and set(kinds[1:]) == {"'+x()"}


@pytest.mark.parametrize("text", ["x;=1+2", "x\t=1+2", 'a "b";@SUM(1)', "tea; milk"])
@pytest.mark.parametrize("in_header", [False, True])
def test_a_cell_that_a_spreadsheet_would_split_is_quoted(text, in_header):
    name, cell = (text, "plain") if in_header else ("note", text)
    frame = pd.DataFrame({"n": [1.5, None, 3], name: [cell, "other", None], "k": [7, 8, 9]})
    content = to_csv(frame)
    assert '"{}"'.format(text.replace('"', '""')).encode() in content
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(content)), frame)
    assert (
        read_table(content, "rows.csv").frame.to_numpy(str).tolist() == frame.to_numpy(str).tolist()
    )


def test_whole_numbers_are_written_without_a_decimal_mark():
    frame = pd.DataFrame({"visits": [18.0, None], "fee": [2.0, 2.5], "huge": [1e20, float("inf")]})
    assert to_csv(frame).decode("utf-8-sig").split() == [
        "visits,fee,huge",
        "18,2.0,1e+20",
        ",2.5,inf",
    ]
    assert frame["visits"].dtype == float
