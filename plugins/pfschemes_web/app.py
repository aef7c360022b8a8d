"""The page's routes. Seeds come only in the body of a POST, so never in a URL."""

import base64
import threading
from functools import cached_property
from typing import Any

import flask
import jinja2
from markupsafe import Markup
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

import pfschemes
from pfschemes import Catalogue, PfschemesError, Scheme, plain_name
from pfschemes_web import bet_form
from pfschemes_web.audit_form import audit
from pfschemes_web.guards import GuardedFlask
from pfschemes_web.limits import MAX_FIELD_BYTES, MAX_FILES, Limits

_Answer = tuple[str, int]
_OK, _UNUSABLE = 200, 422


def create_app(limits: Limits, catalogue: Catalogue | None = None) -> flask.Flask:
    app = GuardedFlask(__name__, limits)
    app.jinja_options = {"undefined": jinja2.StrictUndefined, "trim_blocks": True}
    app.jinja_env.globals.update(pfschemes=pfschemes, limits=limits)
    pages = _Pages(limits, (catalogue or pfschemes.default_catalogue()).without_paths())
    app.add_url_rule("/", view_func=pages.schemes)
    app.add_url_rule("/bet/<path:name>", view_func=pages.bet, methods=["GET", "POST"])
    app.add_url_rule("/audit", view_func=pages.audit, methods=["GET", "POST"])
    app.register_error_handler(HTTPException, pages.refusal)
    return app


class _Pages:
    def __init__(self, limits: Limits, catalogue: Catalogue) -> None:
        self._limits, self._catalogue = limits, catalogue
        # Audits take turns, so that several large ones do not fill the memory.
        self._auditing = threading.Lock()

    @cached_property
    def _loaded(self) -> tuple[list[Scheme], list[str]]:
        return self._catalogue.load()

    def schemes(self) -> str:
        schemes, problems = self._loaded
        query = flask.request.args.get("q", "")
        found = [scheme for scheme in schemes if _matches(scheme, query)]
        return flask.render_template("schemes.html", query=query, schemes=found, problems=problems)

    def bet(self, name: str) -> _Answer:
        try:
            scheme = self._catalogue.get(name)
        except PfschemesError as error:
            raise NotFound(str(error)) from None
        request = flask.request
        page: dict[str, Any] = {
            "scheme": scheme,
            "result_fields": list(bet_form.result_fields(scheme)),
            "payout_fields": list(bet_form.payout_fields(scheme)),
            "values": bet_form.example(scheme) if "example" in request.args else {},
        }
        if request.method == "POST":
            page["values"] = form = request.form
            try:
                steps = self._limits.steps
                page["checked"] = bet_form.check_bet(scheme, form, self._catalogue, steps)
            except PfschemesError as error:
                page["error"] = str(error)
        return _render("bet.html", page)

    def audit(self) -> _Answer:
        request = flask.request
        page: dict[str, Any] = {"ids": self._catalogue.ids(), "values": request.form}
        if request.method == "POST":
            try:
                with self._auditing:
                    report = audit(request.files, request.form, self._catalogue, self._limits.steps)
                    whole = pfschemes.report_html(report).encode(errors="backslashreplace")
                page["report"] = Markup(whole.split(b"<main>")[1].split(b"</main>")[0].decode())
                # The download travels inside the page, so that the server need not keep it.
                page["download"] = base64.b64encode(whole).decode()
            except PfschemesError as error:
                page["error"] = str(error)
        return _render("audit.html", page)

    def refusal(self, error: HTTPException) -> _Answer:
        message = error.description
        if isinstance(error, RequestEntityTooLarge):
            message = self._limits.too_large
            if (flask.request.content_length or 0) <= self._limits.upload_bytes:
                message = (
                    f"The form is over the limit of {MAX_FILES:,} files and fields, or of "
                    f"{MAX_FIELD_BYTES:,} bytes in a field. Give a long list of seeds as a file."
                )
        return flask.render_template("layout.html", error=message), error.code or 500


def _render(template: str, page: dict[str, Any]) -> _Answer:
    return flask.render_template(template, **page), _UNUSABLE if "error" in page else _OK


def _matches(scheme: Scheme, query: str) -> bool:
    """Case and punctuation do not count, so that "BC.Game" finds `bcgame`."""
    text = " ".join(map(plain_name, (scheme.id, scheme.title, scheme.evidence)))
    return all(plain_name(word) in text for word in query.split())
