"""Where state lives, which models are on offer, and how Django and Celery are put together."""

import os
from pathlib import Path
from typing import Any

import dj_database_url
import django_stubs_ext
from psycopg.conninfo import make_conninfo

from detection.mice.encoders import names as encoders
from idiomine import home
from lexicon.explain import backend

django_stubs_ext.monkeypatch()


def _listed(variable: str, default: str) -> list[str]:
    return [name.strip() for name in (os.environ.get(variable) or default).split(",") if name.strip()]


IDIOMINE_HOME = home.locate()
IDIOMINE_URL = os.environ.get("IDIOMINE_URL", "").rstrip("/")
IDIOMINE_ENCODERS = list(map(encoders.resolve, _listed("IDIOMINE_ENCODERS", ",".join(encoders.PRESETS))))
IDIOMINE_SERVERS = backend.servers_in(os.environ)
IDIOMINE_GENERATORS = [
    *(f"{name}:{model}" for name, server in IDIOMINE_SERVERS.items() for model in server.models),
    *_listed("IDIOMINE_GENERATORS", backend.DEFAULT_MODEL),
]
IDIOMINE_TUNABLE = _listed("IDIOMINE_TUNABLE", "google-t5/t5-small,google/flan-t5-base,google/mt5-small")
IDIOMINE_VECTOR_CACHE_MB = int(os.environ.get("IDIOMINE_VECTOR_CACHE_MB") or 4096)

# The wheel keeps templates/ and static/ inside the package; a checkout keeps them beside it.
_package = Path(__file__).parents[1]
_assets = _package if (_package / "templates").is_dir() else _package.parent

EMBEDDED_DATABASE = not os.environ.get("DATABASE_URL")
_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.postgresql",
    "NAME": "postgres",
    "USER": "idiomine",
    "HOST": str(home.runtime_folder(IDIOMINE_HOME) / "socket"),
    "PORT": 5432,
}
if not EMBEDDED_DATABASE:
    _database = dict(dj_database_url.parse(os.environ["DATABASE_URL"]))
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    # Failed logins must be counted across processes. Other requests are too many to count in the database.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "idiomine_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 100_000}},
}

EMBEDDED_BROKER = not os.environ.get("CELERY_BROKER_URL")
CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or "pgmq://localhost"  # conn_string below overrides the host
if EMBEDDED_BROKER:
    _keys = {"NAME": "dbname", "USER": "user", "PASSWORD": "password", "HOST": "host", "PORT": "port"}
    _given = {name: _database[key] for key, name in _keys.items() if _database.get(key)}
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "conn_string": make_conninfo(**{**_given, **_database.get("OPTIONS", {})}),
        "init_extension": False,
        "wait_time_seconds": 1,
        "polling_interval": 0.05,
        "pool_size": 4,
        "pool_timeout": 5,
    }
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None

INSTALLED_APPS = [
    "idiomine",
    "lexicon",
    "detection",
    "annotation",
    "corpus",
    "projects",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "csp",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "projects.middleware.RequestLimits",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "projects.middleware.RequestRate",
    "projects.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "projects.middleware.ExplainUserErrors",
]
ROOT_URLCONF = "idiomine.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "projects.tags",
                "lexicon.tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "projects.forms.Renderer"

LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = Path(os.environ.get("IDIOMINE_FILES") or IDIOMINE_HOME / "files").expanduser().resolve()
STORAGES = {
    "default": {"BACKEND": "projects.storage.Storage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "WARNING"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
