from django.urls import path

from detection.views import detectors, doubts, guesses, learning

urlpatterns = [
    path("detectors/", detectors.index, name="detectors"),
    path("detectors/train/", detectors.train, name="detector-train"),
    path("detectors/upload/", detectors.upload, name="detector-upload"),
    path("detectors/<int:detector_id>/", detectors.detail, name="detector"),
    path("detectors/<int:detector_id>/download/", detectors.download, name="detector-download"),
    path("detectors/<int:detector_id>/pre-annotate/", detectors.pre_annotate, name="detector-pre-annotate"),
    path("detectors/<int:detector_id>/remove/", detectors.remove, name="detector-remove"),
    path("detectors/second-look/", doubts.index, name="doubts"),
    path("detectors/second-look/<int:doubt_id>/", doubts.answer, name="doubt"),
    path("detectors/guesses/", guesses.index, name="guesses"),
    path("detectors/guesses/<int:expression_id>/", guesses.lines, name="guessed-lines"),
    path("campaigns/<int:campaign_id>/learning/", learning.page, name="learning"),
    path("campaigns/<int:campaign_id>/learning/accept/", learning.accept, name="learning-accept"),
]
