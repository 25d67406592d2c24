"""The shapes that several resources share."""

from projects.api.fields import Text, Whole, shape, stored
from projects.models import Job, User

Person = stored(User, "id", "Person", name=Text(source="__str__"))
JobShape = stored(Job, "id kind title queue state stage percent outcome cancellable created_at finished_at")
Count = shape("Count", count=Whole())
