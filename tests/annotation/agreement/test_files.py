import openpyxl
import pytest

from annotation.agreement import files, pooled
from corpus.formats.files import InputFile
from projects.errors import UserError

WIDE = "item,ana,bor\n1,yes,yes\n2,no,yes\n3,no,no\n4,yes,\n"
LONG = "item,annotator,label\n1,ana,yes\n1,bor,yes\n2,ana,no\n2,bor,yes\n3,ana,no\n3,bor,no\n4,ana,yes\n"


def counts(path, **options):
    return files.read_ratings(InputFile(path), **options).counts().tolist()


@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        LONG,
        LONG.replace(",", ";").upper(),
        LONG.replace(",", "\t").replace("\n", "\r\n\r\n"),
        f"Pilot study, round one\n\n{LONG}",
        f"Pilot study,,\n,,\n{WIDE},,\n",
        f"sep=|\n{WIDE.replace(',', '|')}",
        WIDE.replace("no,no", " No ,NO"),
        WIDE.replace("item", "Satz"),
        WIDE.replace("item", ""),
        "ana,bor\nyes,yes\nno,yes\nno,no\nyes,\n",
        LONG + "4,Ana,yes\n",
    ],
)
def test_tables_as_people_save_them(write, text):
    assert counts(write(text)) == [[0, 2], [1, 1], [2, 0], [0, 1]]


def test_a_workbook_with_numbers(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Ratings"], [], ["item", "ana", "bor"], [1, 2, "2"], [2, 10, 2.0]]:
        book.active.append(row)
    book.save(tmp_path / "ratings.xlsx")
    ratings = files.read_ratings(InputFile(tmp_path / "ratings.xlsx"), "ordinal")
    assert (ratings.labels, ratings.counts().tolist()) == (["2", "10"], [[2, 0], [1, 1]])


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (LONG + "4,ana,no\n", {}, "line 9: ana gave item 4 another label on line 8"),
        (LONG, {"level": "ordinal"}, "line 2: “yes” is not on the scale"),
        (LONG.split("\n", 1)[1], {}, "annotator"),
        (WIDE.split("\n", 2)[2], {}, "first row looks like labels"),
        ("item,annotator,score\n1,a,2\n", {}, "no “label” column"),
        ("id,genre,ana,bor\n1,news,yes,no\n2,blog,no,no\n", {}, "is “genre” an annotator"),
        ('item,ana,bor\n1,"yes,no\n2,no,no\n', {}, "line 2: a quoted cell"),
        ("item,ana,bor\n", {}, "rows under it"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(write, text, options, cause):
    with pytest.raises(UserError, match=cause):
        counts(write(text), **options)


def test_na_is_a_label_with_a_warning_unless_declared_missing(write):
    file = InputFile(write(WIDE.replace("4,yes,", "4,yes,NA")))
    assert pooled.pooled(files.read_ratings(file)).items == 4
    assert "--missing" in file.warnings()[0]
    assert pooled.pooled(files.read_ratings(file, missing=["NA"])).items == 3


def test_words_can_be_put_on_a_scale(write):
    ratings = files.read_ratings(InputFile(write(WIDE)), "ordinal", order=["Yes", "maybe", "no"])
    assert ratings.counts().tolist()[1] == [1, 0, 1]
