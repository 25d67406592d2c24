from django.urls import include, path

from idiomine import views

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("p/<slug:slug>/", views.overview, name="project"),
    path("", include("projects.urls")),
    path("p/<slug:slug>/", include("corpus.urls")),
    path("p/<slug:slug>/", include("annotation.urls")),
    path("p/<slug:slug>/", include("detection.urls")),
    path("", include("lexicon.urls")),
]
