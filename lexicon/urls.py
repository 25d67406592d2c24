from django.urls import path

from lexicon import views

urlpatterns = [
    path("lexicon/", views.index, name="lexicon"),
    path("lexicon/from/<int:expression_id>/", views.create, name="entry-new"),
    path("lexicon/<int:entry_id>/", views.detail, name="entry"),
    path("lexicon/<int:entry_id>/edit/", views.edit, name="entry-edit"),
]
