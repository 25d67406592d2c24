from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.forms.renderers import TemplatesSetting
from django.utils.translation import gettext_lazy as _

from projects.errors import UserError
from projects.languages import language_code
from projects.models import Invitation, Project, Role, User


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


@contextmanager
def reporting_to(form: forms.BaseForm) -> Iterator[None]:
    """Show a service's refusal above the form, with what was typed still in it."""
    try:
        yield
    except UserError as error:
        form.add_error(None, str(error))


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """For a small form that has no page of its own to show its errors on."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise UserError(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data


class LanguageField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(label=_("Language"), max_length=35, widget=forms.TextInput({"size": 8}), **options)

    def to_python(self, value: Any) -> str:
        try:
            return language_code(super().to_python(value) or "")
        except UserError as error:
            raise forms.ValidationError(str(error)) from error


class ProjectForm(forms.ModelForm[Project]):
    language = LanguageField(help_text=_("A code such as en, de or sl, for files that do not name their own."))

    class Meta:
        model = Project
        fields = ["name", "language", "description"]
        widgets = {"description": forms.Textarea({"rows": 3})}


class InvitationForm(forms.ModelForm[Invitation]):
    uses_left = forms.IntegerField(label=_("Number of people"), min_value=1, max_value=500, initial=1)

    class Meta:
        model = Invitation
        fields = ["role", "uses_left"]


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)


class SignUpForm(UserCreationForm[User]):
    class Meta(UserCreationForm.Meta):
        model = User
        fields = ("username",)
