import numpy as np
from pytest import approx

from corpus.query import measures, ranking


def test_the_reference_values():
    scores = {name: float(value) for name, value in measures.association(30, 1000, 500, 10**6).items()}
    expected = {"mi": 5.906891, "mi3": 15.720672, "t_score": 5.385938, "log_likelihood": 189.318516}
    assert scores == approx(expected | {"log_dice": 9.356144, "salience": 20.284187}, abs=1e-6)


def test_words_that_only_occur_together_have_finite_scores():
    assert np.isfinite(list(measures.association(2, 2, 2, 4).values())).all()


def test_interpolated_precision():
    curve = ranking.interpolated_precision(np.array([5.0, 4, 3, 2, 1]), np.array([True, False, True, False, True]))
    assert curve.tolist() == approx([1] * 4 + [2 / 3] * 3 + [3 / 5] * 4)


def test_the_order_of_ties_does_not_matter():
    for relevant in ([True, False], [False, True]):
        assert ranking.interpolated_precision(np.ones(2), np.array(relevant)).mean() == 0.5
