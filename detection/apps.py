from django.apps import AppConfig


class DetectionConfig(AppConfig):
    name = "detection"

    def ready(self) -> None:
        from annotation import signals  # models cannot be imported before the apps are ready
        from detection import guessing
        from detection.learning import control

        signals.judgments_saved.connect(control.count_judgments)
        signals.items_added.connect(guessing.pass_to_items)
        signals.items_added.connect(control.take_in_items)
        signals.corpus_added.connect(guessing.take_in_corpus)
