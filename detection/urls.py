from django.urls import path

from detection import views

urlpatterns = [
    path("detectors/", views.index, name="detectors"),
    path("detectors/train/", views.train, name="detector-train"),
    path("detectors/<int:detector_id>/pre-annotate/", views.pre_annotate, name="detector-pre-annotate"),
]
