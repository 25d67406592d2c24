"""Settings come from the environment; docs/operating.md lists the variables."""

from idiomine.settings.accounts import *  # noqa: F403
from idiomine.settings.api import *  # noqa: F403
from idiomine.settings.security import *  # noqa: F403
from idiomine.settings.site import *  # noqa: F403
