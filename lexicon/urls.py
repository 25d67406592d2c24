from django.urls import path

from lexicon.views import entries, inbox

urlpatterns = [
    path("lexicon/", entries.index, name="lexicon"),
    path("lexicon/from/<int:expression_id>/", entries.create, name="entry-new"),
    path("lexicon/<int:entry_id>/", entries.detail, name="entry"),
    path("lexicon/<int:entry_id>/edit/", entries.edit, name="entry-edit"),
    path("lexicon/growth/", entries.growth_chart, name="growth"),
    path("discovery/", inbox.index, name="inbox"),
    path("discovery/<int:candidate_id>/", inbox.answer, name="inbox-answer"),
    path("discovery/answered/", inbox.answered, name="inbox-answered"),
    path("discovery/known/", inbox.known, name="inbox-known"),
]
