from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema

from idiomine.backup import writing
from projects import access
from projects.api.base import FILE, Resource, operation


class Operating(Resource):
    @extend_schema(responses=FILE)
    @operation("post", detail=False)
    def backup(self) -> HttpResponseBase:
        """Every project, account and stored file, for a superuser."""
        access.superuser(self.request)
        return writing.download()
