"""Serves the page, to this machine and to those who know its address only."""

import io
import logging
import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path

import waitress
from flask import Flask, Response, abort, jsonify, request
from PIL import Image
from pydantic import ValidationError, validate_call

from selflabel.dataset import Dataset
from selflabel.errors import InputError
from selflabel.home import HOME
from selflabel.io.pictures import read_picture
from selflabel.jobs import tell
from selflabel.labelling.items import Items
from selflabel.labelling.labels import Labels
from selflabel.labelling.page.session import Json, Session

_SIDES = {"small": 360, "large": 1400, "full": 4096}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def serve(
    items: Items, dataset: Dataset, labels: Labels, annotations_path: str | Path, settings: Mapping
) -> bool:
    """Run the page until someone presses Finish (True) or Ctrl-C (False)."""
    session = Session(items, dataset, labels, Path(annotations_path), settings)
    session.labels()  # A damaged file is best reported now, in the terminal.
    token, finished, port = secrets.token_urlsafe(18), threading.Event(), settings["port"] or 0
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A grid's pictures always queue.
    app = create_app(session, token, finished)
    try:
        server = waitress.create_server(app, host="127.0.0.1", port=port, threads=8)
    except OSError as error:
        cure = "Choose another port, or leave out port= to get a free one."
        raise InputError(f"port: cannot listen on {port} ({error.strerror}). {cure}") from None
    threading.Thread(target=server.run, daemon=True).start()  # It ends with the job.
    address = f"http://127.0.0.1:{server.effective_port}/{token}/"
    try:
        with redirect_stdout(io.StringIO()):  # Others may be able to read the job's log.
            tell(f"Label at {address}")
        tell("Press Finish on the page when you are done, or Ctrl-C here to pause.")
        _open_browser(address)
        return finished.wait()
    except KeyboardInterrupt:
        tell(f"Your answers are in {annotations_path}. The same command carries on from there.")
        return False


def _open_browser(address: str) -> None:
    # Without TERM, Python picks no text browser. A new session is spared by Ctrl-C.
    subprocess.Popen(
        [sys.executable, "-c", "import os, webbrowser; webbrowser.open(os.environ.pop('PAGE'))"],
        env=os.environ | {"TERM": "", "PAGE": address},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def create_app(session: Session, token: str, finished: threading.Event) -> Flask:
    """Every path starts with the token. A cookie would also go to this machine's other ports."""
    app = Flask(__name__, static_folder=HOME / "workflow/report/page", static_url_path=f"/{token}")

    @app.before_request
    def refuse_strangers() -> None:
        own = f"http://{request.host}"  # with any port, since `ssh -L` may use another
        if not (
            request.host.partition(":")[0] in ("127.0.0.1", "localhost")
            and request.headers.get("Origin", own) == own
            and secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
        ):
            abort(403, "Open the whole address that the terminal shows. It is new at each start.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(OSError)
    @app.errorhandler(InputError)
    @app.errorhandler(ValidationError)
    def explain(error: Exception) -> tuple[Json, int]:
        status = 400 if isinstance(error, ValidationError) else 503
        return {"error": getattr(error, "strerror", None) or str(error)}, status

    @app.get(f"/{token}/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get(f"/{token}/picture/<int:row>/<any(small, large, full):size>")
    def picture(row: int, size: str) -> Response:
        items, file = session.items, io.BytesIO()
        if row >= len(items.pictures):
            abort(404)
        pixels = read_picture(items.pictures[items.ids[row]], _SIDES[size], items.levels)
        Image.fromarray(pixels).save(file, "JPEG", quality=95, subsampling=0)
        headers = {"Cache-Control": "private, max-age=3600"}
        return Response(file.getvalue(), headers=headers, mimetype="image/jpeg")

    @app.post(f"/{token}/<any(state, offer, vet, save, undo, estimate, finish):action>")
    def act(action: str) -> Response:
        """Calls the session's method of that name, if the arguments fit its annotations."""
        method = validate_call(config={"strict": True})(getattr(session, action))
        response = jsonify(method(**request.get_json()))
        if action == "finish":
            response.call_on_close(finished.set)
        return response

    return app
