from django import template

from lexicon import alphabet

register = template.Library()
register.filter("language_title", alphabet.language_name)
