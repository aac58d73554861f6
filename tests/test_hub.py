"""The real hub client, against a mock hub on loopback."""

import hashlib
import logging
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import close_session, constants, file_download

from lessons_lib import hub
from lessons_lib.views import load_or_skip

CONTENT = b"weights " * 250_000


class MockHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        server = self.server
        server.requests.append(self.path)
        if server.filtered:
            return self.answer(403)
        if self.path == "/" or server.sign_in_page:
            return self.answer(200)
        if self.headers["Authorization"]:
            return self.answer(
                401, {"X-Error-Message": "Invalid credentials in Authorization header"}
            )
        if server.busy:
            server.busy -= 1
            return self.answer(429, {"Retry-After": 3})
        threading.Event().wait(server.delay)
        server.delay = 0
        revision = self.path.split("/")[4]
        commit = {"X-Repo-Commit": server.head if revision == "main" else revision}
        if server.failure:
            status, code = server.failure
            return self.answer(status, {"X-Error-Code": code, **commit})
        self.answer(
            200,
            {
                "ETag": hashlib.sha256(self.path.encode()).hexdigest(),
                "Content-Length": len(CONTENT),
                "X-HF-Warning": f"{server.server_port}; You are sending unauthenticated requests",
                **commit,
            },
        )

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONTENT[:1000] if self.server.cut_short else CONTENT)

    def answer(self, status, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": 0, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def point_at(monkeypatch, tmp_path):
    """Give the client an empty cache, and a hub at a port of this machine."""

    def point(port):
        endpoint = f"http://127.0.0.1:{port}"
        template = endpoint + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "내 cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "no token"))
        monkeypatch.delenv("HF_TOKEN", raising=False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)

    return point


@pytest.fixture
def server(point_at):
    with ThreadingHTTPServer(("127.0.0.1", 0), MockHub) as server:
        server.requests, server.delay, server.failure = [], 0, None
        server.cut_short = server.sign_in_page = server.filtered = False
        server.busy, server.head = 0, "a" * 40
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        point_at(server.server_port)
        yield server
        server.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    """The client's waits between tries, noted and not waited for."""
    noted = []
    monkeypatch.setattr(time, "sleep", noted.append)
    return noted


def test_a_download_states_its_size_and_is_then_served_from_the_cache(server, capsys):
    path = hub.fetch("some/model", "model.safetensors")
    assert path.read_bytes() == CONTENT
    assert capsys.readouterr().out == "Downloading model.safetensors of some/model (2.0 MB)\n"
    server.requests.clear()
    assert hub.fetch("some/model", "model.safetensors") == path
    assert server.requests == []
    assert capsys.readouterr().out == ""


def test_a_download_shows_progress(server, monkeypatch):
    bars, real_bar = [], file_download._get_progress_bar_context

    def watched_bar(**options):
        bars.append(options)
        return real_bar(**options)

    monkeypatch.setattr(file_download, "_get_progress_bar_context", watched_bar)
    hub.fetch("some/model", "file")
    assert bars[0]["total"] == len(CONTENT)
    assert bars[0]["log_level"] != logging.NOTSET  # the level at which the client hides its bar


def test_the_clients_advice_is_hidden_only_while_we_fetch(server, caplog, recwarn):
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    hub.fetch("some/model", "file")
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert not recwarn.list
    assert logger.level == level


def test_offline_mode_uses_the_cache_and_sends_nothing(server, monkeypatch):
    cached = hub.fetch("some/model", "cached")
    server.requests.clear()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert hub.fetch("some/model", "cached") == cached
    with pytest.raises(hub.OfflineError, match=r"other of some/model.*HF_HUB_OFFLINE is set"):
        hub.fetch("some/model", "other")
    assert server.requests == []


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_no_network_says_what_to_do_without_retrying(point_at, monkeypatch, listening):
    monkeypatch.setattr(hub, "PROBE_SECONDS", 0.2)
    monkeypatch.setattr(hub, "_download", lambda *_: pytest.fail("went on after the probe"))
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if listening:
            dead.listen()
        point_at(dead.getsockname()[1])
        with pytest.raises(hub.OfflineError, match=r"cannot be reached.*`lessons download`"):
            hub.fetch("some/model", "file")


def test_a_hub_that_is_slow_to_find_a_file_is_not_taken_for_no_network(server, monkeypatch):
    assert hub._why_unreachable() is None
    monkeypatch.setattr(hub, "PROBE_SECONDS", 1.0)
    server.delay = 1.1
    assert hub.fetch("some/model", "file").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("failure", "error", "message"),
    [
        ((404, "EntryNotFound"), FileNotFoundError, "has no file config.json"),
        ((404, "RepoNotFound"), FileNotFoundError, "no public model 'some/model'"),
        ((401, ""), FileNotFoundError, "check the spelling"),
        ((401, "GatedRepo"), PermissionError, "hf auth login"),
        ((403, ""), PermissionError, "refused access"),
        ((503, ""), hub.OfflineError, "HTTP 503"),
    ],
)
def test_the_hubs_refusals_are_explained_in_one_line(server, pauses, failure, error, message):
    server.failure = failure
    with pytest.raises(error, match=message) as caught:
        hub.fetch("some/model", "config.json")
    assert "\n" not in str(caught.value)


def test_a_missing_file_is_still_known_to_be_missing_offline(server, monkeypatch):
    server.failure = (404, "EntryNotFound")
    for offline in (False, True):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
        with pytest.raises(FileNotFoundError):
            hub.fetch("some/model", "file")


def test_a_networks_sign_in_page_is_not_saved_as_the_file(server):
    server.sign_in_page = True
    with pytest.raises(hub.OfflineError, match="sign-in page"):
        hub.fetch("some/model", "file")


@pytest.mark.parametrize("interrupted", [False, True], ids=["connection lost", "ctrl-c"])
def test_a_broken_download_leaves_nothing_corrupt(server, monkeypatch, interrupted):
    def pause_before_retry(seconds):
        if interrupted:
            raise KeyboardInterrupt

    monkeypatch.setattr(time, "sleep", pause_before_retry)
    server.cut_short = True
    with pytest.raises(KeyboardInterrupt if interrupted else hub.OfflineError):
        hub.fetch("some/model", "file")
    server.cut_short = False
    assert hub.fetch("some/model", "file").read_bytes() == CONTENT


def test_a_cache_that_cannot_be_written_is_not_blamed_on_the_network(server, monkeypatch, tmp_path):
    (tmp_path / "a file").touch()
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "a file" / "cache"))
    with pytest.raises(OSError, match=r"cannot store.*HF_HOME"):
        hub.fetch("some/model", "file")


def test_download_all_leaves_the_course_ready_for_offline_use(server, monkeypatch):
    assert len(hub.download_all()) == sum(map(len, hub.COURSE_FILES.values()))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert hub.fetch("HuggingFaceTB/SmolLM2-135M", "model.safetensors").is_file()
    assert hub.fetch("google-bert/bert-base-multilingual-cased", "tokenizer.json").is_file()


@pytest.mark.parametrize("repo_id", ["not an id", "a/b/c", "", None])
def test_a_malformed_id_is_refused(server, repo_id):
    with pytest.raises(ValueError, match="repo_id must be"):
        hub.fetch(repo_id, "file")


def test_a_busy_hub_is_tried_again_after_the_wait_that_it_asks_for(server, pauses):
    server.busy = 2
    assert hub.fetch("some/model", "file").read_bytes() == CONTENT
    assert sum(pauses) >= 3


def test_a_mirror_that_gives_no_reason_for_a_404_is_not_called_offline(server):
    server.failure = 404, ""
    with pytest.raises(FileNotFoundError, match="has no file"):
        hub.fetch("some/model", "file")


def test_a_stale_token_is_named(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    monkeypatch.setenv("HF_TOKEN", "hf_stale")
    with pytest.raises(PermissionError, match="Unset HF_TOKEN"):
        hub.fetch("some/model", "file")


def test_a_new_commit_between_two_files_does_not_split_the_model(server, monkeypatch):
    config = hub.fetch("some/model", "config.json")
    server.head = "b" * 40
    weights = hub.fetch("some/model", "model.safetensors")
    assert weights.parent == config.parent
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert [hub.fetch("some/model", file.name) for file in (config, weights)] == [config, weights]


def test_the_courses_files_come_from_pinned_commits(server):
    hub.download_all()
    asked = {path.split("/")[4] for path in server.requests if path != "/"}
    assert asked == {hub.PINNED[repo_id] for repo_id in hub.COURSE_FILES}


def left_out_note(capsys):
    def load(source):
        return hub.fetch(source, "config.json")

    assert load_or_skip(load, "distilbert/distilgpt2", section="a real model") is None
    said = capsys.readouterr().out
    assert "Left out" in said
    return said


def test_behind_a_filter_the_lesson_goes_on(server, capsys):
    server.filtered = True
    assert "a filter on this network" in left_out_note(capsys)


@pytest.mark.parametrize("setting", ["ALL_PROXY", "https_proxy", "SSL_CERT_FILE"])
def test_a_setting_that_the_client_cannot_use_is_named(point_at, monkeypatch, capsys, setting):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        point_at(port := dead.getsockname()[1])
        value = "no such file" if "SSL" in setting else f"socks5://me:secret@127.0.0.1:{port}"
        monkeypatch.setenv(setting, value)
        close_session()  # the next one reads the settings
        try:
            said = left_out_note(capsys)
        finally:
            close_session()
    assert setting.upper() in said.upper()
    assert "secret" not in said


def test_a_mistyped_name_is_an_error_and_not_a_section_left_out(server):
    server.failure = (404, "RepoNotFound")
    with pytest.raises(FileNotFoundError, match="spelling"):
        load_or_skip(lambda source: hub.fetch(source, "file"), "some/modle", section="a model")


def test_a_source_is_a_path_if_there_is_one_and_otherwise_a_hub_id(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert hub.Source("some/model").file("config.json").read_bytes() == CONTENT
    (folder := tmp_path / "some" / "model").mkdir(parents=True)
    (folder / "b").touch()
    server.requests.clear()
    source = hub.Source("some/model")
    assert source.file("a", "b") == source.optional("b") == folder / "b"
    assert source.optional("a") is None
    assert hub.Source("some/model/b", may_be_file=True).file("a") == folder / "b"
    with pytest.raises(FileNotFoundError, match="folder some/model has no a"):
        source.file("a", "c")
    for missing in ("~nobody", "mine.json", "a/b/c", "a/b/" + "c" * 5000, tmp_path / "other"):
        with pytest.raises(FileNotFoundError, match="there is no"):
            hub.Source(missing)
    assert server.requests == []


def test_offline_a_cached_file_serves_though_the_one_before_it_is_unknown(server, monkeypatch):
    cached = hub.fetch("some/model", "index")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    source = hub.Source("some/model")
    assert source.file("whole", "index") == cached
    assert source.optional("whole") is None
    with pytest.raises(hub.OfflineError, match="whole of some/model"):
        source.file("whole", "other")
