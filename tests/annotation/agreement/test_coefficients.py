import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import cohen_kappa_score

from annotation.agreement import coefficients, dawid_skene, files, pairwise, pooled
from annotation.agreement.ratings import Ratings
from corpus.formats.files import InputFile

FOUR_CODERS = "1 2 3 3 2 1 4 1 2 . . . / 1 2 3 3 2 2 4 1 2 5 . 3 / . 3 3 3 2 3 4 2 2 5 1 . / 1 2 3 3 2 4 4 1 2 5 1 ."
SCALE = ["1", "2", "3", "4"]
matrices = st.lists(st.lists(st.sampled_from([*SCALE, "."]), min_size=3, max_size=3), min_size=1, max_size=25)
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def from_table(text, level="nominal"):
    rows = [row.split() for row in text.split("/")]
    cells = [(a, b) for a, row in enumerate(rows) for b, count in enumerate(row) for _ in range(int(count))]
    return from_matrix([[str(a), str(b)] for a, b in cells], level)


def from_matrix(rows, level="nominal", labels=()):
    triples = [(item, f"c{n}", label) for item, row in enumerate(rows) for n, label in enumerate(row) if label != "."]
    return Ratings.from_triples(triples, level, labels)


def test_cohen_1960():
    ratings = from_table("88 14 18 / 10 40 10 / 2 6 12")
    [pair] = pairwise.pairs(ratings)
    assert (pair.kappa.value, pair.standard_error) == approx((0.491525, 0.051002), abs=1e-6)
    assert pooled.pooled(ratings).ac1.value == approx(0.575972, abs=1e-6)
    assert (pair.kappa.low, pair.kappa.high) == approx((0.491525 - 1.96 * 0.051, 0.491525 + 1.96 * 0.051), abs=0.015)


def test_gwets_example():
    ratings = from_table("13 0 0 / 0 20 7 / 0 4 56", "ordinal")
    [pair] = pairwise.pairs(ratings)
    found = (pair.kappa.value, pair.standard_error, pair.quadratic.value, pooled.pooled(ratings).ac1.value)
    assert found == approx((0.7964094, 0.0589107, 0.8921569, 0.8493305), abs=1e-7)


def test_linear_weights_with_a_label_that_one_annotator_never_used():
    [pair] = pairwise.pairs(from_table("0 4 1 / 0 8 0 / 0 1 5", "ordinal"))
    assert (pair.kappa.value, pair.linear.value) == approx((0.4842, 0.4701), abs=1e-4)


@pytest.mark.parametrize("cells", [pooled.PACKAGE_CELLS, 0], ids=["package", "patterns"])
def test_krippendorffs_four_coders(monkeypatch, cells):
    monkeypatch.setattr(pooled, "PACKAGE_CELLS", cells)
    result = pooled.pooled(from_matrix(zip(*(row.split() for row in FOUR_CODERS.split("/")), strict=True), "interval"))
    assert [each.value for each in result.alphas.values()] == approx([0.743421, 0.815388, 0.849107], abs=1e-6)
    assert (result.items, result.lone_items) == (11, 1)


def test_colf_vid(data):
    ratings = files.read_ratings(InputFile(data / "judgments/colf-vid.csv"))
    result = pooled.pooled(ratings)
    assert [pair.kappa.value for pair in pairwise.pairs(ratings)] == approx([0.770043, 0.801342, 0.898099], abs=1e-6)
    assert (result.alpha.value, result.fleiss.value) == approx((0.821451, 0.821443), abs=1e-6)
    assert (ratings.counts() == 3).sum(0).tolist() == [5038, 1253, 4]


def test_one_disagreement_in_constant_data_gives_alpha_zero_but_a_high_ac1():
    result = pooled.pooled(from_table("49 1 / 0 0"))
    assert result.alpha.value == approx(0)
    assert result.ac1.value > 0.97


def test_resampling_expressions_widens_the_interval_when_disagreement_clusters():
    ratings = from_matrix([["1", "2"] if item < 40 else [str(item % 2 + 1)] * 2 for item in range(400)])
    clustered = Ratings(**{**vars(ratings), "cluster": ratings.item // 20})
    plain, wide = pooled.pooled(ratings), pooled.pooled(clustered)
    assert wide.alpha.value == plain.alpha.value
    assert wide.alpha.high - wide.alpha.low > 2 * (plain.alpha.high - plain.alpha.low)
    assert pooled.pooled(ratings).alpha == plain.alpha != pooled.pooled(ratings, seed=2).alpha


@seeded
@given(matrices, st.sampled_from(["nominal", "ordinal", "interval"]))
def test_with_missing_data_the_formulas_equal_the_libraries(rows, level):
    ratings = from_matrix(rows, level, SCALE)
    result = pooled.pooled(ratings)
    matrix = np.array([[np.nan if cell == "." else int(cell) for cell in row] for row in rows])
    paired = matrix[(~np.isnan(matrix)).sum(1) > 1]
    if len(np.unique(paired[~np.isnan(paired)])) < 2:
        assert result.alpha.value is None and result.alpha.reason
    else:
        expected = krippendorff.alpha(matrix.T, level_of_measurement=level, value_domain=[1, 2, 3, 4])
        resampled_formula = coefficients.alpha(result.coincidences, level, ratings.values)
        assert (result.alpha.value, resampled_formula) == approx((expected, expected), abs=1e-9)
    for pair in pairwise.pairs(ratings):
        both = matrix[:, [int(name[1]) for name in pair.names]]
        both = both[~np.isnan(both).any(1)]
        assert pair.items == len(both)
        for own, weights in [(pair.kappa, None), (pair.linear, "linear"), (pair.quadratic, "quadratic")]:
            if own and len(np.unique(both)) > 1:
                assert own.value == approx(cohen_kappa_score(*both.T, labels=[1, 2, 3, 4], weights=weights), abs=1e-9)


@seeded
@given(matrices, st.permutations(["idiomatic", "literal", "žargon", "NA"]))
def test_renaming_labels_changes_no_nominal_figure(rows, names):
    def figures(ratings):
        result = pooled.pooled(ratings)
        estimates = [result.observed, result.alpha, result.fleiss, result.ac1]
        return [each.value for each in estimates + [pair.kappa for pair in pairwise.pairs(ratings)]]

    renamed = [[dict(zip(SCALE, names, strict=True)).get(cell, ".") for cell in row] for row in rows]
    assert figures(from_matrix(renamed)) == approx(figures(from_matrix(rows)), abs=1e-9)


@seeded
@given(st.integers(1, 30), st.integers(2, 5))
def test_constant_labels_leave_chance_corrected_figures_undefined(items, annotators):
    ratings = from_matrix([["1"] * annotators] * items)
    result = pooled.pooled(ratings)
    assert result.observed.value == 1
    for each in [result.alpha, result.fleiss, *(pair.kappa for pair in pairwise.pairs(ratings))]:
        assert each.value is None and "same label" in each.reason


@seeded
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(SCALE)), max_size=20))
def test_without_overlap_nothing_is_defined(judgments):
    ratings = Ratings.from_triples((item, *judgment) for item, judgment in enumerate(judgments))
    result = pooled.pooled(ratings)
    assert (result.items, result.lone_items, pairwise.pairs(ratings)) == (0, len(judgments), [])
    assert result.alpha.to_json() == {"value": None, "reason": pooled.NO_OVERLAP}


def test_an_unused_scale_point_still_counts_for_weights():
    rows = [["1", "2"], ["2", "2"], ["5", "2"], ["5", "5"], ["1", "1"]]
    [pair] = pairwise.pairs(from_matrix(rows, "ordinal"))
    assert pair.quadratic.value == approx(
        cohen_kappa_score(*np.array(rows, int).T, labels=range(1, 6), weights="quadratic")
    )


def test_dawid_skene_beats_the_majority_on_real_crowd_labels(data):
    rows = [line.split(",") for line in (data / "judgments/crowd-product.csv").read_text().split()[1:]]
    truth = dict(line.split(",") for line in (data / "judgments/crowd-product-truth.csv").read_text().split()[1:])
    ratings = Ratings.from_triples(rows)
    expected = [int(truth[item]) for item in dict.fromkeys(row[0] for row in rows)]
    accuracies = [(each.argmax(1) == expected).mean() for each in (ratings.counts(), dawid_skene.posteriors(ratings))]
    assert accuracies == approx([0.897, 0.940], abs=0.001)
