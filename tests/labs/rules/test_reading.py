import io

import pandas as pd
import pytest

from algorithms.limits import TooLargeError
from algorithms.text import UserError
from datasets import BUILT_IN, ReadOptions, from_table, read_table
from datasets.baskets import read_baskets, read_dataset, read_text
from datasets.baskets.forms import binned
from datasets.baskets.reading import Lines, are_ragged, basket_lines, read_lines
from datasets.baskets.tables import guess_table_form
from tests.reference import reference

LISTS = [["bread", "milk"], ["beer", "bread", "eggs"], ["milk"], ["beer", "bread", "cola", "milk"]]
LINES = "bread,milk\nbread,beer,eggs\nmilk\nmilk,bread,cola,beer\n"
FLAGS = "beer,bread,cola,eggs,milk\n0,1,0,0,1\n1,1,0,1,0\n0,0,0,0,1\n1,1,1,0,1\n"
LONG = "".join(f"{100 + i},{item}\n" for i, basket in enumerate(LISTS) for item in basket)
PADDED = "bread,milk,,\nbread,beer,eggs,\nmilk,,,\nmilk,bread,cola,beer\n"


def numbered(template, text=LINES):
    return "".join(template.format(i + 1, line) + "\n" for i, line in enumerate(text.splitlines()))


def workbook(text):
    file = io.BytesIO()
    pd.read_csv(io.StringIO(text), header=None).to_excel(file, header=False, index=False)
    return file.getvalue()


FILES = {
    "ragged": ("lines", LINES),
    "padded": ("lines", PADDED),
    "gaps": ("lines", ",bread,,milk\nbread,beer,,eggs\n,,milk,\nmilk,bread,cola,beer\n"),
    "header": ("lines", "Item 1,Item 2,Item 3,Item 4\n" + PADDED),
    "pandas header": ("lines", "0,1,2,3\n" + PADDED),
    "title": ("lines", "Our sales\n\n" + LINES),
    "spaces": ("lines", LINES.replace(",", "  ")),
    "semicolons": ("lines", LINES.replace(",", ";").replace("\n", "\r\n\r\n")),
    "untidy": ("lines", LINES.replace("eggs", ' "eggs", eggs ,bread')),
    "numbered": ("lines", numbered("{},{}")),
    "ids": ("lines", numbered("T{}00 {}", LINES.replace(",", " "))),
    "packed": ("lines", "TID,Items\n" + numbered('{},"{}"')),
    "tab then commas": ("lines", numbered("{}\t{}")),
    "utf-16": ("lines", LINES.encode("utf-16")),
    "workbook": ("lines", workbook(PADDED)),
    "long": ("long", "order,product\n" + LONG + "103,milk\n"),
    "long, unnamed": ("long", LONG),
    "long workbook": ("long", workbook("order,product\n" + LONG)),
    "0/1": ("flags", FLAGS),
    "true/false": ("flags", FLAGS.replace("0", "FALSE").replace("1", "TRUE")),
    "crosses": ("flags", FLAGS.replace("0", "").replace("1", "x")),
    "flags with ids": ("flags", numbered("r{},{}", FLAGS)),
}


def guess_form(content, name):
    if basket_lines(content):
        return "lines"
    return guess_table_form(from_table(read_table(content, name)))


def lists_of(baskets):
    return [baskets.names(baskets.row(each)) for each in range(len(baskets))]


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_baskets_and_so_does_its_code(name, tmp_path, monkeypatch):
    form, content = FILES[name]
    content = content.encode() if isinstance(content, str) else content
    reading = read_baskets(content, "file")
    assert guess_form(content, "file") == form and lists_of(reading.baskets) == LISTS
    assert reading.baskets.holds.max() == 1
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_bytes(content)
    exec(reading.write_code(), scope := {})
    assert lists_of(scope["baskets"]) == LISTS


@pytest.mark.parametrize(
    ("name", "form", "baskets", "items"),
    [
        ("r/groceries.csv", "lines", 9835, 169),
        ("fimi/chess.dat", "lines", 3196, 75),
        ("messy/BreadBasket_DMS.csv", "long", 9531, 95),
        ("messy/online_retail_france.csv", "long", 392, 1560),
        ("messy/iris.data", "table", 150, 15),
        ("messy/titanic.csv", "table", 891, 20),
    ],
)
def test_real_files(name, form, baskets, items):
    content = reference(name).read_bytes()
    found = read_baskets(content, name).baskets
    assert (guess_form(content, name), len(found), len(found.items)) == (form, baskets, items)
    if "Bread" in name:
        assert len(found.without(["NONE"])) == 9465 and found.holding(["Coffee"]).sum() == 4528


def test_a_survey_is_a_table_although_its_columns_share_values():
    content = b"price,upkeep,safety\nlow,low,high\nhigh,low,low\nmed,med,med\nlow,high,high\n"
    assert lists_of(read_baskets(content, "t").baskets)[0] == [
        "price=low",
        "safety=high",
        "upkeep=low",
    ]


@pytest.mark.parametrize(
    "values", [range(9), [0] * 8 + [1, 2, 3], [1, 2, 3] + [9] * 9, [1e9 + i / 8 for i in range(7)]]
)
def test_every_value_lies_in_the_range_that_names_it(values):
    codes, labels = binned(pd.Series([*values, None], dtype=float), 3)
    assert codes[-1] == -1 and len(set(labels)) == len(set(codes[:-1])) > 1
    for value, code in zip(values, codes, strict=False):
        low, high = map(float, labels[code][1:-1].split(", "))
        assert low <= value < high or (value == high and labels[code].endswith("]"))


def test_spellings_of_one_item():
    reading = read_text("caf\u00e9, Tea\ncafe\u0301, tea")
    assert reading.baskets.items == ("Tea", "café", "tea") and "look alike" in str(reading.notes[0])


def test_gaps_give_no_item():
    dataset = BUILT_IN["penguins"].load()
    baskets = read_dataset(dataset, "table", columns=list(dataset.frame)).baskets
    assert baskets.holds.nnz == dataset.frame.count().sum()


@pytest.mark.parametrize(
    "content",
    [
        b"\x00\x01\xff\xfe\x89PNG\x00" * 9,
        b'{"a": [1, 2]}',
        LINES.replace("beer", '"beer', 1).encode() * 1 + b"a,b\nc\n",
    ],
)
def test_a_bad_file_is_refused(content):
    with pytest.raises(UserError):
        read_baskets(content, "file")


def test_a_ragged_list_of_baskets_is_told_from_a_table():
    def is_basket_list(content):
        return are_ragged(basket_lines(content))

    assert is_basket_list(b"milk,bread\nbeer\nmilk,eggs,beer,jam\nbread,jam,eggs\n")
    assert not is_basket_list(b"a,b,c\n1,2,x\n3,,y\n5,6,\n7,8,x\n")
    assert not is_basket_list(b"height\n1\n2\n3\n")


def test_too_many_lines_are_sampled(tmp_path, monkeypatch):
    content = b"milk,bread\nbeer\nmilk,eggs,beer,jam\n" * 400_000
    with pytest.raises(TooLargeError, match="larger than 12 MB"):
        read_baskets(content, "file", memory=10**8)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_bytes(content := b"Items\n" + content[:3500])
    reading = read_lines(content, "file", Lines("utf-8", skip=1, sample=90))
    exec(reading.write_code(), scope := {})
    assert len(reading.baskets) == 90 and lists_of(scope["baskets"]) == lists_of(reading.baskets)


def test_a_sample_of_order_lines_gives_no_baskets():
    table = read_table(FILES["long"][1].encode(), "a", ReadOptions(sample=6))
    with pytest.raises(UserError, match="orders are incomplete"):
        read_dataset(from_table(table), "long")
