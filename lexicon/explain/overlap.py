"""BLEU and ROUGE-L, from 0 to 100. The usual ROUGE package drops every letter outside a to z."""

from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU

from lexicon.alphabet import words_of


def rouge_l(text: str, reference: str) -> float:
    """The F1 of the longest common subsequence of words, without regard to case."""
    left, right = words_of(text.casefold()), words_of(reference.casefold())
    lengths = [0] * (len(right) + 1)
    for word in left:
        above, lengths = lengths, [0]
        for number, other in enumerate(right):
            lengths.append(above[number] + 1 if word == other else max(above[number + 1], lengths[-1]))
    return 200 * lengths[-1] / max(1, len(left) + len(right))


def bleu(texts: Sequence[str], references: Sequence[str], language: str) -> float:
    """SacreBLEU over the whole set, by character for a language that is written without spaces."""
    unspaced = language.partition("-")[0] in ("zh", "ja", "th", "lo", "km", "my", "yue")
    return BLEU(tokenize="char" if unspaced else "intl").corpus_score(texts, [references]).score
