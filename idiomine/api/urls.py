"""Every resource of version 1 of the API."""

from rest_framework.routers import SimpleRouter

from annotation.api import assignments, campaigns, datasets, items, reports, schemes, texts
from corpus.api import expressions, search
from detection.api import detectors, learning
from idiomine.api import operating
from lexicon.api import dictionary, discovery, entries, explanations, lexicon
from projects.api import accounts, projects

PROJECT = "projects/<slug:slug>"
CAMPAIGN = f"{PROJECT}/campaigns/<int:campaign_id>"
RESOURCES = [
    ("", accounts.Session, "session"),
    ("", operating.Operating, "site"),
    ("tokens", accounts.Tokens, "tokens"),
    ("accounts", accounts.Accounts, "accounts"),
    ("projects", projects.Projects, "projects"),
    (PROJECT, texts.ProjectRemoval, "projects"),
    (PROJECT, lexicon.Offers, "projects"),
    (f"{PROJECT}/members", projects.Members, "members"),
    (f"{PROJECT}/placeholders", projects.Placeholders, "placeholders"),
    (f"{PROJECT}/invitations", projects.Invitations, "invitations"),
    (f"{PROJECT}/jobs", projects.Jobs, "jobs"),
    (f"{PROJECT}/events", projects.Events, "events"),
    (f"{PROJECT}/uploads", texts.Uploads, "uploads"),
    (f"{PROJECT}/texts", texts.Texts, "texts"),
    (f"{PROJECT}/sentences", expressions.Sentences, "sentences"),
    (PROJECT, search.Searching, "search"),
    (PROJECT, reports.Measuring, "search"),
    (f"{PROJECT}/expressions", expressions.Expressions, "expressions"),
    (f"{PROJECT}/instances", expressions.Instances, "instances"),
    (f"{PROJECT}/schemes", schemes.Schemes, "schemes"),
    (f"{PROJECT}/campaigns", campaigns.Campaigns, "campaigns"),
    (f"{CAMPAIGN}/annotators", campaigns.Annotators, "annotators"),
    (f"{PROJECT}/assignments", assignments.Assignments, "assignments"),
    (f"{CAMPAIGN}/items", items.Items, "items"),
    (f"{CAMPAIGN}/judgments", items.Judgments, "judgments"),
    (CAMPAIGN, reports.Reports, "reports"),
    (f"{PROJECT}/decisions", items.Decisions, "decisions"),
    (PROJECT, datasets.Exporting, "datasets"),
    (f"{PROJECT}/releases", datasets.Releases, "releases"),
    (f"{PROJECT}/detectors", detectors.Detectors, "detectors"),
    (f"{PROJECT}/doubts", detectors.Doubts, "doubts"),
    (f"{PROJECT}/guesses", detectors.Guesses, "guesses"),
    (f"{CAMPAIGN}/learning", learning.Learning, "learning"),
    (f"{PROJECT}/discovery", discovery.Discovery, "discovery"),
    (f"{PROJECT}/entries", entries.Entries, "entries"),
    (f"{PROJECT}/lexicon", lexicon.WholeLexicon, "lexicon"),
    (f"{PROJECT}/explanations", explanations.Explanations, "explanations"),
    (f"{PROJECT}/runs", explanations.Runs, "runs"),
    (f"{PROJECT}/tuned-models", explanations.TunedModels, "tuned"),
    ("dictionaries/<slug:slug>", dictionary.Dictionary, "dictionary"),
    ("dictionaries/<slug:slug>/entries", dictionary.PublishedEntries, "published"),
]

app_name = "v1"
urlpatterns = []
for prefix, resource, name in RESOURCES:  # a router each, since one does not let two resources share a name
    router = SimpleRouter(use_regex_path=False)
    router.register(prefix, resource, name)
    urlpatterns += router.urls
