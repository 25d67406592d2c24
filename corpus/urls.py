from django.urls import path

from corpus.views import expressions, search

urlpatterns = [
    path("search/", search.concordance, name="search"),
    path("search/sentences/<int:sentence_id>/", search.wider_context, name="sentence"),
    path("candidates/", search.candidates, name="candidates"),
    path("expressions/", expressions.index, name="expressions"),
    path("expressions/match/", expressions.match, name="match"),
    path("expressions/<int:expression_id>/", expressions.detail, name="expression"),
]
