"""An admin adds, edits or removes a source: the form, the dry run, then the change itself."""

from collections.abc import Mapping
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Path, Request, Response

from adapters.web.addresses import own_page
from adapters.web.bodies import Multipart, Parts
from adapters.web.console.access import Admin, Fields
from adapters.web.console.source_form import SourceForm, version_of
from adapters.web.console.sources import not_among, source_named, source_page
from adapters.web.pages import go_to
from storage.database import DatabaseUnavailable
from storage.errors import DeskhandError
from sync.catalog import Catalog
from sync.changes import Change, Changes
from sync.pipeline.nesting import sources_around
from sync.report import left_out
from sync.syncer import Syncer

ChangeId = Annotated[int, Path(ge=1, lt=2**31)]
_LIST = "/sources"


def source_change_routes(syncer: Syncer, catalog: Catalog, changes: Changes) -> APIRouter:
    router = APIRouter()
    form = SourceForm(syncer.sources, syncer.settings, changes.uploads)

    def show_form(
        request: Request, fields: Mapping[str, str], error: str = "", status: int = 200
    ) -> Response:
        back = own_page(fields.get("back", ""), _LIST)
        return source_page(request, "form", status, back=back, error=error, **form.shown(fields))

    def find(id: int) -> Change:
        if (change := changes.find(id)) is None:
            raise HTTPException(
                404,
                "This preview was cancelled, replaced or has expired. Start again from Sources.",
            )
        return change

    def fields_to_retry(change: Change) -> dict[str, str]:
        fields = form.fields_of(change.after, change.before) if change.after else {}
        return fields | {"replaces": str(change.id)}

    def keep_upload(parts: Multipart | None, fields: dict[str, str]) -> None:
        """Before the other fields are checked, so that a mistake in them does not cost the file."""
        if parts and parts.is_too_large:
            raise DeskhandError(
                f"The file is larger than {syncer.settings.source_upload_mb:g} MB. Split it, add "
                "it as a folder on the server, or raise DESKHAND_SOURCE_UPLOAD_MB."
            )
        if parts and (file := parts.file("file")):
            fields["location"] = changes.uploads.store(file.filename or "", file.file)

    @router.get("/sources/new")
    def new(request: Request, _: Admin, way: str = "", back: str = "") -> Response:
        return show_form(request, {"way": way, "back": back})

    @router.get("/sources/edit")
    def edit(request: Request, _: Admin, name: str) -> Response:
        spec = source_named(catalog, name).spec
        return show_form(request, form.fields_of(spec, spec))

    @router.post("/sources/preview")
    def preview(request: Request, admin: Admin, sent: Fields, parts: Parts) -> Response:
        fields = dict(sent)
        before = source_named(catalog, fields["editing"]).spec if "editing" in fields else None
        try:
            keep_upload(parts, fields)
            if before and fields.get("version") != version_of(before):
                fields["version"] = version_of(before)
                raise DeskhandError(
                    f"'{before.name}' has been edited since you opened this form. Preview again "
                    "to see what your version would change."
                )
            after = form.read(fields, before)
            id = changes.propose(before, after, admin.name)
        except DatabaseUnavailable:
            raise
        except DeskhandError as error:
            return show_form(
                request, fields, str(error), 413 if parts and parts.is_too_large else 400
            )
        if (replaced := fields.get("replaces", "")).isdecimal() and len(replaced) < len(str(2**31)):
            changes.discard(int(replaced), but_for=after.location)
        return _to_change(id, fields)

    @router.get("/sources/changes/{id}")
    def show_change(request: Request, _: Admin, id: ChangeId, back: str = "") -> Response:
        change = find(id)
        report, back = change.report, own_page(back, _LIST)
        if back != _LIST and change.took_effect and report and report.ok:
            return go_to(back)
        return source_page(
            request,
            "change",
            change=change,
            lease=syncer.leases.held().get(change.lease_name),
            left_out=not_among(left_out(report), report.flawed) if report else (),
            back=back,
            **form.shown(fields_to_retry(change)),
        )

    @router.get("/sources/changes/{id}/options")
    def options(request: Request, _: Admin, id: ChangeId, back: str = "") -> Response:
        return show_form(request, fields_to_retry(find(id)) | {"back": back})

    @router.post("/sources/changes/{id}/confirm")
    def confirm(admin: Admin, id: ChangeId, fields: Fields) -> Response:
        changes.confirm(id, admin.name)
        return _to_change(id, fields)

    @router.post("/sources/changes/{id}/stop")
    def stop(_: Admin, id: ChangeId, fields: Fields) -> Response:
        changes.cut_short(id)
        return _to_change(id, fields)

    @router.post("/sources/changes/{id}/cancel")
    def cancel(_: Admin, id: ChangeId, fields: Fields) -> Response:
        changes.discard(id)
        if changes.find(id):  # a colleague has confirmed it
            return _to_change(id, fields)
        return go_to(own_page(fields.get("back", ""), _LIST))

    @router.get("/sources/remove")
    def ask_before_removing(request: Request, _: Admin, name: str) -> Response:
        spec, library = source_named(catalog, name).spec, syncer.library
        is_known = spec.type in syncer.sources.types
        return source_page(
            request,
            "remove",
            spec=spec,
            version=version_of(spec),
            documents=library.counts().get(spec.name, 0),
            around=sources_around(spec, syncer.sources, catalog, library) if is_known else [],
        )

    @router.post("/sources/remove")
    def remove(admin: Admin, fields: Fields) -> Response:
        spec = source_named(catalog, fields.get("name", "")).spec
        if fields.get("version") != version_of(spec):
            raise DeskhandError(
                f"'{spec.name}' has been edited since you opened that page, so it was not "
                "removed. Look at it again."
            )
        return _to_change(changes.remove(spec.name, admin.name), fields)

    return router


def _to_change(id: int, fields: Mapping[str, str]) -> Response:
    back = own_page(fields.get("back", ""), _LIST)
    return go_to(
        f"/sources/changes/{id}" + ("" if back == _LIST else f"?{urlencode({'back': back})}")
    )
