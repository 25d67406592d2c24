from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from lexicon import access, entries, finding, theming
from lexicon.explain.themes import CREDIT
from lexicon.explanations import learning, material
from lexicon.forms.entries import ThemeForm
from lexicon.views import listing
from projects import access as roles
from projects.errors import UserError
from projects.forms import cleaned
from projects.paging import page_of


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, roles.EDITORS if request.method == "POST" else roles.READERS)
    project, live = actor.project, actor.project.entries.live()
    if "model" in request.POST:
        learning.start_tagging(editor=actor.user, project=project, model=request.POST["model"])
    elif request.method == "POST":
        theming.rename(editor=actor.user, project=project, **cleaned(ThemeForm(request.POST)))
    else:
        counts = listing.theme_counts(live)
        context = {
            "actor": actor,
            "themes": [(each, counts.get(each, 0)) for each in finding.lexicon_of(project).themes],
            "credit": CREDIT,
            "models": material.on_offer(project),
            "job": project.jobs.filter(kind=learning.TAG).first(),
            "page": page_of(request, live.filter(themes=[]).exclude(suggested_themes=[]).in_order(), 20),
        }
        return render(request, "lexicon/themes.html", context)
    return redirect(request.path)


@require_POST
def choose(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.EDITORS)
    entry, theme = access.entry(actor, entry_id), request.POST.get("theme", "")
    if theme not in finding.lexicon_of(actor.project).themes:
        raise UserError(_("The project has no such theme."))
    article = replace(entry.article, themes=tuple(dict.fromkeys([*entry.article.themes, theme])))
    entries.save(
        editor=actor.user, entry=entry, article=article, version=entry.version, note=_("Took a suggested theme")
    )
    return redirect("themes", slug)
