"""The page's routes. Seeds come only in the body of a POST, so never in a URL."""

import base64
import threading
from functools import cache
from typing import Any

import flask
import jinja2
from flask import request
from markupsafe import Markup
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

import pfschemes
from pfschemes import Catalogue, PfschemesError, Scheme, plain_name
from pfschemes_web import audit_form, bet_form
from pfschemes_web.guards import MAX_FIELD_BYTES, MAX_FILES, GuardedFlask

_Answer = tuple[str, int]
_OK, _UNUSABLE = 200, 422


def create_app(megabytes: int, steps: int, catalogue: Catalogue | None = None) -> flask.Flask:
    """One request may upload this many megabytes, and walk this many steps along a hash chain."""
    known = (catalogue or pfschemes.default_catalogue()).without_paths()
    load_schemes = cache(known.load)
    # Audits take turns, so that several large ones do not fill the memory.
    auditing = threading.Lock()
    upload_bytes = megabytes * 10**6
    too_large = (
        f"The files are over the limit of {megabytes:,} MB. Start the page with a higher "
        '--max-upload, or use "pfschemes verify", which has none.'
    )
    app = GuardedFlask(__name__, upload_bytes)
    app.jinja_options = {"undefined": jinja2.StrictUndefined, "trim_blocks": True}
    app.jinja_env.globals.update(pfschemes=pfschemes, too_large=too_large)

    @app.route("/")
    def schemes() -> str:
        loaded, problems = load_schemes()
        query = request.args.get("q", "")
        found = [scheme for scheme in loaded if _matches(scheme, query)]
        return flask.render_template("schemes.html", query=query, schemes=found, problems=problems)

    @app.route("/bet/<path:name>", methods=["GET", "POST"])
    def bet(name: str) -> _Answer:
        try:
            scheme = known.get(name)
        except PfschemesError as error:
            raise NotFound(str(error)) from None
        page: dict[str, Any] = {
            "scheme": scheme,
            "result_fields": list(bet_form.result_fields(scheme)),
            "payout_fields": list(bet_form.payout_fields(scheme)),
            "values": bet_form.example(scheme) if "example" in request.args else {},
        }
        if request.method == "POST":
            page["values"] = form = request.form
            try:
                page["checked"] = bet_form.check_bet(scheme, form, known, steps)
            except PfschemesError as error:
                page["error"] = str(error)
        return _render("bet.html", page)

    @app.route("/audit", methods=["GET", "POST"])
    def audit() -> _Answer:
        page: dict[str, Any] = {"ids": known.ids(), "values": request.form}
        if request.method == "POST":
            try:
                with auditing:
                    report = audit_form.audit(request.files, request.form, known, steps)
                    whole = pfschemes.report_html(report).encode(errors="backslashreplace")
                page["report"] = Markup(whole.split(b"<main>")[1].split(b"</main>")[0].decode())
                # The download travels inside the page, so that the server need not keep it.
                page["download"] = base64.b64encode(whole).decode()
            except PfschemesError as error:
                page["error"] = str(error)
        return _render("audit.html", page)

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> _Answer:
        message = error.description
        if isinstance(error, RequestEntityTooLarge):
            message = too_large
            if (request.content_length or 0) <= upload_bytes:
                message = (
                    f"The form is over the limit of {MAX_FILES:,} files and fields, or of "
                    f"{MAX_FIELD_BYTES:,} bytes in a field. Give a long list of seeds as a file."
                )
        return flask.render_template("layout.html", error=message), error.code or 500

    return app


def _render(template: str, page: dict[str, Any]) -> _Answer:
    return flask.render_template(template, **page), _UNUSABLE if "error" in page else _OK


def _matches(scheme: Scheme, query: str) -> bool:
    """Case and punctuation do not count, so that "BC.Game" finds `bcgame`."""
    text = " ".join(map(plain_name, (scheme.id, scheme.title, scheme.evidence)))
    return all(plain_name(word) in text for word in query.split())
