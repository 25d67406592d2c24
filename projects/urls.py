from django.contrib.auth import views as auth
from django.urls import include, path, reverse_lazy

from projects.views import jobs, people, projects

in_project = [
    path("settings/", projects.edit, name="project-settings"),
    path("people/", people.members, name="people"),
    path("people/<int:membership_id>/", people.change_member, name="member"),
    path("invitations/<int:invitation_id>/revoke/", people.revoke, name="invitation-revoke"),
    path("jobs/", jobs.index, name="jobs"),
    path("jobs/<int:job_id>/", jobs.detail, name="job"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="job-cancel"),
]

urlpatterns = [
    path("", projects.index, name="home"),
    path("new/", projects.create, name="project-new"),
    path("login/", auth.LoginView.as_view(template_name="projects/login.html"), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(template_name="projects/password.html", success_url=reverse_lazy("home")),
        name="password",
    ),
    path("join/<slug:token>/", people.join, name="join"),
    path("p/<slug:slug>/", include(in_project)),
]
