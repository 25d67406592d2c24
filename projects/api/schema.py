"""What the OpenAPI schema says of every operation."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

from projects.api.fields import Texts, shape

Error = shape(
    "Error",
    error=serializers.CharField(help_text="A sentence for a person."),
    code=serializers.CharField(help_text="For a program, such as `invalid`, `refused`, `not_found` or `blind`."),
    fields=serializers.DictField(child=Texts(), help_text="With `invalid`, the messages for each field."),
)


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **options: Any) -> Any:
        operation: Any = super().get_operation(*args, **options)
        content = {"application/json": {"schema": self.resolve_serializer(Error(), "response").ref}}
        operation["responses"]["4XX"] = {"description": "Refused", "content": content}
        if roles := self.view.roles_for(self.method):
            operation["description"] = (
                f"{operation.get('description', '')}\n\nRoles: {', '.join(sorted(roles))}.".strip()
            )
        return operation

    def get_operation_id(self) -> str:
        return f"{self.view.basename}_{self.view.action}".replace("-", "_")
