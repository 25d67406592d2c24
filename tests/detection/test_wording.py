import pytest

from detection.discovery import ranking
from detection.discovery.wording import Wording
from detection.mice.examples import Example


def lines(*texts):
    """A star marks each word of the span."""
    rows = [text.split() for text in texts]
    return [
        Example(tuple(w.lstrip("*") for w in row), tuple(n for n, w in enumerate(row) if w[0] == "*")) for row in rows
    ]


@pytest.mark.parametrize(
    ("language", "texts", "form"),
    [
        ("en", ["He *spilled the *beans.", "the *beans were *spilled", "*Spills *the *beans"], "spill the beans"),
        ("en", ["She *lost her *head", "*losing his own *head,"], "lose one's head"),
        ("en", ["*making a *vow"], "make a vow"),
        ("en", ["*playing *with *fire"], "play with fire"),
        ("en", ["some *odds *and *ends"], "odds and ends"),
        ("en", ["a *sitting *duck"] * 3, "sitting duck"),
        ("de", ["Er *zog die *Notbremse", "sie *zieht die *Notbremse"], "die Notbremse ziehen"),
        ("it", ["*fanno *parte di", "*fece *parte"], "fare parte"),
        ("xx", ["*Foo *bar"], "foo bar"),
    ],
)
def test_occurrences_are_grouped_under_a_dictionary_form(language, texts, form):
    wording, own = Wording(language), lines(*texts)
    assert wording.dictionary_form(own) == form
    assert {wording.key(each) for each in own} == {wording.key_of(form)}


def test_a_span_grows_by_what_always_accompanies_it():
    wording = Wording("en")
    own = lines("He *rode *roughshod over us", "they *ride *roughshod over it", "by *riding *roughshod over the law")
    assert wording.dictionary_form(wording.completed(own)) == "ride roughshod over"


def test_an_inflected_verb_leaves_an_expression_fixed_but_insertions_and_reordering_do_not():
    fixed = lines("*kicked the *bucket", "*kicks the *bucket", "*kick the *bucket", "*kicking the *bucket")
    free = lines("*kicked a *ball", "*kick the red *ball", "*balls were *kicked", "*kicking *balls")
    assert Wording("en").fixedness(fixed) == 3 * Wording("en").fixedness(free)


def test_answers_change_what_the_ranking_values():
    loose, frozen = (
        ranking.features([p] * 5, tagged=0, frequency=5, association=5, fixedness=f)
        for p, f in [(0.8, 0.1), (0.5, 0.9)]
    )
    assert ranking.scores([loose, frozen]).argmax() == 0
    assert ranking.scores([loose, frozen], [(loose, False), (frozen, True)] * 8).argmax() == 1
