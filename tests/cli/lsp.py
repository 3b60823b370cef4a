"""A client of the Language Server Protocol, for the tests and the benchmark of `animbus server`."""

import json
import os
import re
import select
import subprocess
from pathlib import Path
from typing import Any, Callable
from urllib.parse import unquote, urlparse

from support import ANIMBUS, ScratchTest

CAPABILITIES = {"textDocument": {
    "hover": {"contentFormat": ["markdown"]},
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
# Marks the cursor in a test's text.
CURSOR = "‸"


class Refusal(Exception):
    """The answer to a request was an error."""

    def __init__(self, error: dict[str, Any]):
        super().__init__(error["message"])
        self.code = error["code"]


def lines_of(text: str) -> list[str]:
    return re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)


def position_in(text: str, offset: int) -> dict[str, int]:
    lines = lines_of(text[:offset])
    units = len(lines[-1].encode("utf-16-le", "surrogatepass")) // 2
    return {"line": len(lines) - 1, "character": units}


def offset_in(text: str, position: dict[str, int]) -> int:
    lines = lines_of(text)
    line = lines[position["line"]].encode("utf-16-le", "surrogatepass")
    assert 2 * position["character"] <= len(line), position
    before = line[:2 * position["character"]].decode("utf-16-le", "surrogatepass")
    return sum(map(len, lines[:position["line"]])) + len(before)


def text_in(text: str, span: dict[str, Any]) -> str:
    return text[offset_in(text, span["start"]):offset_in(text, span["end"])]


def edited(text: str, edits: list[dict[str, Any]]) -> str:
    changes = [(offset_in(text, edit["range"]["start"]), offset_in(text, edit["range"]["end"]),
                edit["newText"]) for edit in edits]
    for start, end, new in sorted(changes, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def is_interim(findings: list[dict[str, Any]]) -> bool:
    return any(one["message"] == "still checking" for one in findings)


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


class Client:
    def __init__(self, folder: Path):
        self.folder = folder
        self.process = subprocess.Popen([ANIMBUS, "server"], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, cwd="/")
        # What has come and has not been asked for.
        self.unread: list[dict[str, Any]] = []
        self.texts: dict[str, str] = {}
        self.versions: dict[str, int] = {}
        self.requests = 0
        self.received = b""

    def start(self, capabilities: object = CAPABILITIES) -> Any:
        result = self.request("initialize", rootUri=self.folder.as_uri(), capabilities=capabilities)
        self.notify("initialized")
        return result

    def close(self) -> int:
        self.process.communicate(timeout=60)
        return self.process.returncode

    def send_bytes(self, body: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, **message: object) -> None:
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method: str, **params: object) -> None:
        self.send(method=method, params=params)

    def begin(self, method: str, **params: object) -> int:
        self.requests += 1
        self.send(id=self.requests, method=method, params=params)
        return self.requests

    def receive(self) -> Any:
        assert self.process.stdout
        while True:
            header = re.match(rb"Content-Length: (\d+)\r\n\r\n", self.received)
            end = header.end() + int(header[1]) if header else 0
            if header and len(self.received) >= end:
                body, self.received = self.received[header.end():end], self.received[end:]
                return json.loads(body)
            assert select.select([self.process.stdout], [], [], 120)[0], "the server is silent"
            block = os.read(self.process.stdout.fileno(), 1 << 20)
            assert block, "the server has gone"
            self.received += block

    def wait_for(self, is_wanted: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
        while not any(map(is_wanted, self.unread)):
            self.unread.append(self.receive())
        message = next(filter(is_wanted, self.unread))
        self.unread.remove(message)
        return message

    def answer(self, request: object) -> Any:
        message = self.wait_for(lambda it: "method" not in it and it["id"] == request)
        if "error" in message:
            raise Refusal(message["error"])
        return message["result"]

    def request(self, method: str, **params: object) -> Any:
        return self.answer(self.begin(method, **params))

    def uri(self, name: str) -> str:
        return name if ":" in name else (self.folder / name).as_uri()

    def type(self, name: str, text: str) -> None:
        """Opens a text, or changes it, without saving."""
        self.texts[name] = text
        self.versions[name] = self.versions.get(name, 0) + 1
        document = {"uri": self.uri(name), "version": self.versions[name]}
        if self.versions[name] == 1:
            document.update(languageId="yaml", text=text)
            self.notify("textDocument/didOpen", textDocument=document)
        else:
            self.notify("textDocument/didChange", textDocument=document,
                        contentChanges=[{"text": text}])

    def first_findings(self, name: str) -> Any:
        """The next that are published for the text as it is now."""
        return self.wait_for(
            lambda it: it.get("method") == "textDocument/publishDiagnostics"
            and it["params"]["uri"] == self.uri(name)
            and it["params"].get("version") == self.versions[name])["params"]["diagnostics"]

    def findings(self, name: str) -> Any:
        """The same, once the server is done."""
        found = self.first_findings(name)
        return self.findings(name) if is_interim(found) else found

    def ask_at(self, method: str, name: str, offset: int, **params: object) -> Any:
        return self.request("textDocument/" + method, textDocument={"uri": self.uri(name)},
                            position=position_in(self.texts[name], offset), **params)

    def ask(self, method: str, name: str, marked: str, **params: object) -> Any:
        """Types a text, and asks about the place of its cursor."""
        self.type(name, marked.replace(CURSOR, ""))
        return self.ask_at(method, name, marked.index(CURSOR), **params)

    def text_of(self, uri: str) -> str:
        name = str(path_of(uri).relative_to(self.folder))
        return self.texts[name] if name in self.texts else path_of(uri).read_text("utf-8-sig")

    def after(self, edit: dict[str, Any]) -> dict[str, str]:
        """The texts that a WorkspaceEdit would leave, by name."""
        return {str(path_of(uri).relative_to(self.folder)): edited(self.text_of(uri), edits)
                for uri, edits in edit["changes"].items()}


class ServerTest(ScratchTest):
    """Each test has a server of its own, `self.client`, for its folder."""

    def setUp(self) -> None:
        super().setUp()
        self.folder = self.folder.resolve()
        self.client = self.new_client()
        self.client.start()

    def new_client(self) -> Client:
        client = Client(self.folder)
        self.addCleanup(lambda: client.process.stdout and client.process.stdout.closed
                        or client.close())
        return client
