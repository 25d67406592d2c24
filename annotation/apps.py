from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation import staffing  # models cannot be imported before the apps are ready
        from projects import teams

        teams.member_changed.connect(staffing.follow_role)
