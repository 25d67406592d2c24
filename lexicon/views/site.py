"""The public site. Every view starts from a lexicon that is public, and from its published entries."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt

from lexicon import access, entries, evidence, finding, publication
from lexicon.article import Record
from lexicon.explain.themes import CREDIT
from lexicon.models import Entry, Lexicon
from lexicon.views import listing
from lexicon.views.evidence import page_of_lines
from projects import rates
from projects.errors import UserError


@login_not_required
def index(request: HttpRequest, slug: str) -> HttpResponse:
    lexicon = access.public_lexicon(slug)
    context = listing.context_of(request, lexicon, lexicon.project.entries.published())
    return render(
        request, "lexicon/entries.html" if request.headers.get("HX-Target") == "entries" else "site/index.html", context
    )


@login_not_required
def themes(request: HttpRequest, slug: str) -> HttpResponse:
    lexicon = access.public_lexicon(slug)
    counts = listing.theme_counts(lexicon.project.entries.published())
    return render(request, "site/themes.html", {"lexicon": lexicon, "themes": counts.items(), "credit": CREDIT})


def _article(lexicon: Lexicon, entry: Entry) -> dict[str, Any]:
    record = Record(entry.uid, publication.quotable_only(lexicon, entry.article), tuple(entries.glosses_of(entry)))
    return {
        "entry": entry,
        "article": record.article,
        "senses": [(s, record.glosses_of(s), None) for s in record.article.senses],
    }


@login_not_required
def entry(request: HttpRequest, slug: str, uid: str) -> HttpResponse:
    lexicon = access.public_lexicon(slug)
    own = access.published_entry(lexicon, uid)
    if own.uid != uid:
        return redirect("site-entry", slug, own.uid, permanent=True)
    context = {
        "lexicon": lexicon,
        "related": finding.related_to(lexicon.project.entries.published(), own),
        "summary": evidence.summarise(own, publication.quotable_lines(lexicon, own), complete=False),
    }
    return render(request, "site/entry.html", context | _article(lexicon, own))


@login_not_required
def lines(request: HttpRequest, slug: str, uid: str) -> HttpResponse:
    lexicon = access.public_lexicon(slug)
    own = access.published_entry(lexicon, uid)
    context = {"lexicon": lexicon, "entry": own, **page_of_lines(request, publication.quotable_lines(lexicon, own))}
    return render(request, "site/lines.html", context)


@csrf_exempt  # it changes nothing, and readers get no cookie
@login_not_required
def read(request: HttpRequest, slug: str) -> HttpResponse:
    lexicon, text = access.public_lexicon(slug), request.POST.get("text", "").replace("\r\n", "\n").replace("\0", "")
    context: dict[str, Any] = {"lexicon": lexicon, "text": text, "limit": publication.MAX_TEXT}
    if text:
        rates.count(request, costly=True)
    try:
        context["paragraphs"] = paragraphs = publication.mark(lexicon, text) if text.strip() else []
        found = dict.fromkeys(word.entry for words in paragraphs for word in words)
        context["articles"] = [_article(lexicon, each) for each in found if each]
    except UserError as error:
        context["problem"] = str(error)
    return render(request, "site/read.html", context, status=400 if "problem" in context else 200)
