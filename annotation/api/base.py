from typing import Any

from rest_framework.request import Request

from annotation import access
from annotation.models import Campaign
from projects.api.base import InProject


class Blinding(InProject):
    """What `reveals` others' answers is refused to someone who is still blind in the campaign, or else in any."""

    reveals = False

    def initial(self, request: Request, *args: Any, **ids: Any) -> None:
        super().initial(request, *args, **ids)
        if self.reveals:
            access.require_sight(self.actor, [ids["campaign_id"]] if "campaign_id" in ids else None)


class InCampaign(Blinding):
    reveals = True
    campaign: Campaign

    def initial(self, request: Request, *args: Any, **ids: Any) -> None:
        super().initial(request, *args, **ids)
        self.campaign = access.campaign(self.actor, ids["campaign_id"])
