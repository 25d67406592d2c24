"""What an annotator is told about their part in a campaign."""

from django.utils.translation import gettext as _

from annotation import gold
from annotation.models import Annotator, Campaign, Item


def why_nothing(annotator: Annotator) -> str:
    if annotator.campaign.state == Campaign.State.PAUSED:
        return _("This campaign is paused. Come back when its lead resumes it.")
    if annotator.campaign.state == Campaign.State.CLOSED or not annotator.active:
        return _("Your part in this campaign has ended. Thank you.")
    if annotator.qualification == Annotator.Qualification.FAILED:
        result = gold.accuracies(annotator.campaign, Item.Role.QUALIFICATION)[annotator.pk]
        message = _(
            "You had %(right)d of %(answered)d right, which is below the pass mark. Talk to the project's lead."
        )
        return message % {"right": result.right, "answered": result.answered}
    return _("There are no more lines for you. Thank you.")
