"""What the apps above can listen to. Each is sent inside the transaction that made the change."""

from django.dispatch import Signal

judgments_saved = Signal()
"""With `campaign` and `count`."""
items_added = Signal()
"""With `campaign`."""
corpus_added = Signal()
"""With `source`."""
