from pathlib import Path

from django.conf import settings

from detection.mice.cache import VectorCache
from detection.mice.vectors import Runtime


def runtime(device: str = "", precision: str = "") -> Runtime:
    """With this installation's vector cache."""
    path = Path(settings.IDIOMINE_HOME) / "cache" / "vectors.sqlite"
    return Runtime(VectorCache(path, settings.IDIOMINE_VECTOR_CACHE_MB * 2**20), device, precision)
