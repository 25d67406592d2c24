from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "idiomine"

    def ready(self) -> None:
        import_module("idiomine.celery")
