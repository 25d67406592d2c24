from django.urls import path

from detection.views import detectors

urlpatterns = [
    path("detectors/", detectors.index, name="detectors"),
    path("detectors/train/", detectors.train, name="detector-train"),
    path("detectors/upload/", detectors.upload, name="detector-upload"),
    path("detectors/<int:detector_id>/", detectors.detail, name="detector"),
    path("detectors/<int:detector_id>/download/", detectors.download, name="detector-download"),
    path("detectors/<int:detector_id>/pre-annotate/", detectors.pre_annotate, name="detector-pre-annotate"),
    path("detectors/<int:detector_id>/remove/", detectors.remove, name="detector-remove"),
]
