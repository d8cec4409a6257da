"""Fixtures: the example model, the optional large models, and a mock server on the loopback interface."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

import sysmlio


@pytest.fixture
def root():
    return Path(__file__).parents[3]


@pytest.fixture
def drone_path(root):
    return root / "examples/drone.json"


@pytest.fixture
def drone(drone_path):
    return sysmlio.load(drone_path)


@pytest.fixture
def battery(drone):
    return drone.find("SurveyDrone::Drone::battery")


@pytest.fixture
def models():
    if "SYSMLIO_DATA" not in os.environ:
        pytest.skip("SYSMLIO_DATA is not set")
    return Path(os.environ["SYSMLIO_DATA"], "models")


@pytest.fixture
def model_of():
    return lambda *elements: sysmlio.load(json.dumps(elements).encode())


class Api(BaseHTTPRequestHandler):
    """One project, whose commit `c2` has the server's elements and whose commit `c1` has the first of them."""

    def do_GET(self):
        self.server.tokens.append(self.headers["Authorization"])
        self.server.targets.append(self.path)
        self.server.on_request()
        url = urlsplit(self.path)
        branch = {"@id": "b", "@type": "Branch", "name": "main", "head": {"@id": "c2"}}
        body = {
            "/projects": [{"@id": "p", "@type": "Project", "name": "Drone", "defaultBranch": {"@id": "b"}}],
            "/projects/p/branches": [branch],
            "/projects/p/branches/b": branch,
            "/projects/p/tags": [{"@id": "t", "@type": "Tag", "name": "v1", "taggedCommit": {"@id": "c1"}}],
            "/projects/p/commits/c1": {"@id": "c1", "@type": "Commit"},
            "/projects/p/commits/c1/elements": self.server.elements[:1],
            "/projects/p/commits/c2/elements": self.server.elements,
        }.get(url.path)
        self.send_response(404 if body is None else 200)
        if isinstance(body, list):
            query = dict(parse_qsl(url.query))
            start = int(query.get("page[after]", 0))
            end = start + int(query["page[size]"])
            if end < len(body):
                self.send_header("Link", f'<?page[after]={end}>; rel="next"')
            body = body[start:end]
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(drone_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("SYSMLIO_TOKEN", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.elements = json.loads(drone_path.read_bytes())
        server.tokens = []
        server.targets = []
        server.on_request = lambda: None
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
