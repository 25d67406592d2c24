from annotation.models import Campaign
from projects.errors import UserError
from projects.models import Project


def find_campaign(project: Project, given: str | None) -> Campaign:
    """By name or by id. A project's only campaign need not be named."""
    campaigns = list(Campaign.objects.of(project))
    found = [each for each in campaigns if given is None or given == each.name]
    found = found or [each for each in campaigns if given == str(each.pk)]
    if len(found) != 1:
        known = "; ".join(f"{each.pk}: {each.name}" for each in campaigns) or "none"
        raise UserError(f"Give --campaign the name or id of one campaign of {project.slug}. It has {known}.")
    return found[0]
