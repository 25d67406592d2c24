import gc
import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "idiomine.settings")
application = get_wsgi_application()
gc.set_threshold(50_000)  # by default, the collector would run in every request
