from django.urls import URLPattern, URLResolver, include, path, re_path

from annotation.views import adjudication, agreement, campaigns, exports, items, sheet, uploads

known_items = [
    path("", adjudication.known_items, name="gold"),
    path("lines/", adjudication.known_lines, name="gold-lines"),
    path("save/", adjudication.save_known, name="gold-save"),
]

in_campaign: list[URLPattern | URLResolver] = [
    path("", campaigns.detail, name="campaign"),
    path("settings/", campaigns.edit, name="campaign-settings"),
    path("state/", campaigns.change_state, name="campaign-state"),
    path("add/", items.add, name="campaign-add"),
    path("annotators/<int:annotator_id>/admit/", campaigns.admit, name="annotator-admit"),
    path("sheet/", sheet.page, {"mode": "annotate"}, name="sheet"),
    path("sheet/lines/", sheet.lines, name="sheet-lines"),
    path("sheet/save/", sheet.save, name="sheet-save"),
    path("sheet/context/", sheet.context, name="sheet-context"),
    path("sheet/skipped/", sheet.bring_back_skipped, name="sheet-skipped"),
    path("review/", sheet.page, {"mode": "review"}, name="review"),
    path("review/lines/", sheet.review_lines, name="review-lines"),
    path("agreement/", agreement.page, name="agreement"),
    path("agreement/lines/", agreement.lines, name="agreement-lines"),
    path("disputes/", adjudication.disputes, name="disputes"),
    path("disputes/lines/", adjudication.dispute_lines, name="disputes-lines"),
    path("disputes/save/", adjudication.save_decisions, name="disputes-save"),
    path("disputes/context/", adjudication.context, name="disputes-context"),
    re_path(r"^(?P<role>gold|qualification)/", include(known_items)),
]

urlpatterns = [
    path("texts/", uploads.index, name="texts"),
    path("uploads/", uploads.upload, name="upload"),
    path("uploads/import/", uploads.import_all, name="upload-import-all"),
    path("uploads/<int:source_id>/", uploads.show_preview, name="upload-preview"),
    path("campaigns/", campaigns.index, name="campaigns"),
    path("campaigns/new/", items.create, name="campaign-new"),
    path("campaigns/<int:campaign_id>/", include(in_campaign)),
    path("unblind/", campaigns.unblind, name="unblind"),
    path("export/", exports.export, name="export"),
]
