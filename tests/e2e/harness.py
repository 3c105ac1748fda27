"""Real ParaViews, real sockets and the real MCP server, for the tests, the benchmarks and the docs' pictures."""

import base64
import contextlib
import io
import json
import os
import pathlib
import queue
import re
import signal
import socket
import struct
import subprocess
import threading
import time
import urllib.parse
import uuid

from PIL import Image

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ["PVMCP_BUILD"])
SERVER = os.environ.get("PVMCP_SERVER", str(BUILD / "bin/paraview-mcp"))
RANKS = 1 if os.environ.get("PVMCP_TOOLCHAIN") == "conda" else 2  # conda-forge's ParaView has no MPI.
MPI_OPTIONS = "--allow-run-as-root --oversubscribe --mca btl ^tcp --mca mpi_yield_when_idle 1"
MPIEXEC = f"mpiexec {MPI_OPTIONS} -n 2" if RANKS > 1 else ""
PATIENCE = int(os.environ.get("PVMCP_PATIENCE", 180))
SMALL_WINDOW = {"PARAVIEW_MCP_KEEP_WINDOW": "1"}  # Software rendering pays for each pixel.
OF_THE_USER = ("PARAVIEW_", "XDG_", "PV_", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME")
PANEL = "ParaViewMCPPanel"
LIST = PANEL + "/StepList"


def until(condition, seconds=30):
    """Gives the first true value of `condition`, which may fail to find a widget meanwhile."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            value, trouble = condition(), None
        except LookupError as error:
            value, trouble = None, error
        if value:
            return value
        assert time.monotonic() < deadline, f"gave up waiting: {trouble or value!r}"
        time.sleep(0.05)


def environment(home, **more):
    """Nothing of the user's own ParaView reaches a test, and no test reaches it."""
    clean = {name: value for name, value in os.environ.items() if not name.startswith(OF_THE_USER)}
    user = pathlib.Path(f"{home}-user")
    user.mkdir(exist_ok=True)
    clean["MESA_SHADER_CACHE_DIR"] = str(BUILD / "shaders")  # Else each new home compiles them again.
    return clean | {"PARAVIEW_MCP_HOME": str(home), "HOME": str(user), "LANG": "C.UTF-8"} | SMALL_WINDOW | more


def cli(home, *arguments, **variables):
    return subprocess.run(
        [SERVER, *map(str, arguments)],
        env=environment(home, **variables),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


def browse(page, *options):
    command = "chromium --headless --disable-gpu --disable-background-networking --window-size=1280,800".split()
    command += "--disable-quic --no-first-run --disable-sync --disable-component-update".split()
    command += [
        f"--user-data-dir={page.parent}/browser",
        *["--no-sandbox"] * (os.geteuid() == 0),
        *options,
        page.as_uri(),
    ]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE).stdout


def in_browser(report, folder, script):
    """Gives what the script returns once the page has loaded. `all` takes a selector."""
    page = folder / "page.html"
    page.write_text(
        f"""{report}<script>const all = selector => [...document.querySelectorAll(selector)];
        const find = () => {{ {script} }};
        onload = () => document.body.dataset.found = encodeURIComponent(JSON.stringify(find()))</script>"""
    )
    return json.loads(urllib.parse.unquote(re.search('data-found="(.*?)"', browse(page, "--dump-dom"))[1]))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def image(result):
    return Image.open(io.BytesIO(base64.b64decode(result.get("image_data") or result["data"]))).convert("RGB")


def resident_megabytes(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", pathlib.Path(f"/proc/{pid}/status").read_text())[1]) / 1024


@contextlib.contextmanager
def desktop():
    """An X server with a window manager, for all that starts inside."""
    quiet = {"stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        "Xvfb -displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset".split(), stdout=subprocess.PIPE, **quiet
    ) as server:
        os.environ["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        os.environ.pop("WAYLAND_DISPLAY", None)
        with subprocess.Popen(["openbox"], stdout=subprocess.DEVNULL, **quiet) as manager:
            try:
                yield
            finally:
                manager.terminate()
                server.terminate()


@contextlib.contextmanager
def pvserver(home, prefix=MPIEXEC, folder=None):
    """Yields the port and the process."""
    port = free_port()
    command = [*prefix.split(), "pvserver", f"--server-port={port}", "--force-offscreen-rendering"]
    if b"--bind-address" in subprocess.check_output(["pvserver", "--no-mpi", "--help"]):  # Since 5.12.
        command.append("--bind-address=127.0.0.1")
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment(home), cwd=folder
    ) as process:
        try:
            assert any(b"Accepting connection" in line for line in process.stdout)
            threading.Thread(target=process.stdout.read, daemon=True).start()
            yield port, process
        finally:
            process.terminate()


def frame(message):
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    return struct.pack(">I", len(body)) + body


class WireError(Exception):
    pass


class Wire:
    """A plain client of protocol version 2."""

    def __init__(self, port, greet=True, **hello):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.reader = self.socket.makefile("rb")
        if greet:
            self.socket.sendall(
                frame({"request_id": "h", "type": "hello", "protocol_version": 2, "auth_token": ""} | hello)
            )
            self.hello = self.result("h")

    def close(self):
        self.reader.close()
        self.socket.close()

    def send(self, command, identifier=None, /, **params):
        identifier = identifier or str(uuid.uuid4())
        self.socket.sendall(frame({"request_id": identifier, "type": command, "params": params}))
        return identifier

    def read(self):
        """The next frame, or None once the connection has closed."""
        header = self.reader.read(4)
        return json.loads(self.reader.read(struct.unpack(">I", header)[0])) if header else None

    def result(self, identifier):
        reply = self.read()
        assert reply and reply["request_id"] == identifier, reply
        if reply["status"] != "success":
            raise WireError(f"{reply['error']['code']}: {reply['error']['message']}")
        return reply["result"]

    def call(self, command, /, **params):
        return self.result(self.send(command, **params))

    def attempt(self, code, **params):
        return self.call("execute_python", code=code, **params)

    def run(self, code, **params):
        result = self.attempt(code, **params)
        assert result["ok"], result["traceback"] or result["error"]
        return result

    def value(self, code):
        return self.run(code)["value"]

    def restore(self, entry, when="before", **params):
        result = self.call("restore_snapshot", entry_id=entry["entry_id"], when=when, **params)
        assert result["ok"], result["error"]
        return result

    def history(self, **params):
        return self.call("get_history", **params)["history"]

    def sources(self):
        return [source["name"] for source in self.call("inspect_pipeline")["sources"]]

    def wait_until_running(self):
        return until(lambda: (running := self.call("status")["running"]) and running["entry_id"] and running)


class ParaView:
    """`paraview-mcp launch`, with the driver that plays the analyst unless it is headless."""

    def __init__(self, home, *options, arguments=(), **variables):
        self.home = pathlib.Path(home)
        self.log = pathlib.Path(f"{home}-{uuid.uuid4().hex[:6]}.log")
        address = f"/tmp/pvmcp-driver-{uuid.uuid4().hex}"
        has_window = "--headless" not in options
        if has_window:
            arguments = ["--dr", f"--script={SOURCE}/tests/driver/start.py", *arguments]
            variables |= {
                "PVMCP_DRIVER": str(BUILD / "tests/driver.so"),
                "PVMCP_DRIVER_SOCKET": address,
                "PVMCP_DRIVER_FOLDER": str(SOURCE / "tests/driver"),
            }
        options = options if "--port" in options else ("--port", "0", *options)
        with self.log.open("w") as log:
            self.launcher = subprocess.Popen(
                [SERVER, "launch", *options, *(["--", *arguments] if arguments else [])],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=environment(home, **variables),
                cwd=self.home.parent,
            )
        banner = re.search(r"ParaView (\S+) \(pid (\d+)\) is listening on .*:(\d+)", self.launcher.stdout.readline())
        assert banner, self.log.read_text()
        self.version, self.pid, self.port = banner[1], int(banner[2]), int(banner[3])
        self.driver = None
        if has_window:
            connection = socket.socket(socket.AF_UNIX)
            until(lambda: connection.connect_ex(address) == 0, PATIENCE)  # Its file is there before it listens.
            connection.settimeout(PATIENCE)
            os.unlink(address)
            self.driver = connection.makefile("rw")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.launcher.terminate()
        self.launcher.communicate(timeout=30)

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)
        self.launcher.wait(30)

    def connect(self, **hello):
        return Wire(self.port, **hello)

    def ui(self, op, widget="", **arguments):
        print(json.dumps({"op": op, "widget": widget, **arguments}), file=self.driver, flush=True)
        line = self.driver.readline()
        assert line, "ParaView has ended:\n" + self.log.read_text()[-4000:]
        reply = json.loads(line)
        if "error" in reply:
            raise LookupError(reply["error"])
        return reply.get("value")

    def by_hand(self, code):
        reply = json.loads(self.ui("python", code=code))
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def get(self, widget, name="text"):
        return self.ui("get", widget, name=name)

    def click(self, widget):
        until(lambda: self.ui("click", widget) or True)

    def menu(self, widget, *items):
        until(lambda: self.ui("menu", widget, items=items) or True)

    def answer(self, button, text=None):
        """Waits for a dialog, types into it, presses a button, and gives what it said."""
        until(lambda: self.get(f"@dialog/{button}", "visible"))
        said = self.get("@dialog", "text")
        if text is not None:
            self.ui("set", "@dialog/QLineEdit", name="text", value=text)
        self.click(f"@dialog/{button}")
        self.get("", "visible")  # The click has been handled once this is answered.
        return said

    def use_pointer(self, widget, button=1):
        """A real click, or with buttons 4 and 5 a turn of the wheel."""
        subprocess.run(["xdotool", "mousemove", *map(str, self.ui("centre", widget)), "click", str(button)], check=True)

    def rows(self):
        return self.ui("rows", LIST)

    def titles(self):
        return [row["title"] for row in self.rows()]

    def step_menu(self, *items):
        """Looks one level down for an item that is not at the top."""

        def choose():
            try:
                return self.ui("menu", PANEL + "/More", items=["Selected", *items]) or True
            except LookupError:
                return self.ui("menu", PANEL + "/More", items=["Selected", "More", *items]) or True

        until(choose)

    def click_step(self, entry, **how):
        row = (
            until(lambda: [index + 1 for index, row in enumerate(self.rows()) if row["id"] == entry["entry_id"]])[0] - 1
        )
        until(lambda: self.ui("click_row", LIST, row=row, **how) or True)


class Mcp:
    """The MCP server on its standard streams."""

    def __init__(self, home, *options, command=(SERVER,), **variables):
        only_what_clients_pass = {name: environment(home)[name] for name in ("HOME", "PATH", "PARAVIEW_MCP_HOME")}
        self.process = subprocess.Popen(
            [*command, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=only_what_clients_pass | variables,
        )
        self.messages, self.notifications, self.last_id = queue.Queue(), [], 0
        threading.Thread(
            target=lambda: [self.messages.put(json.loads(line)) for line in self.process.stdout], daemon=True
        ).start()
        self.request(
            "initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo={"name": "agent", "version": "1"}
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        assert self.process.wait(30) == 0

    def send(self, method, **params):
        self.last_id += 1
        identity = {} if method.startswith("notifications/") else {"id": self.last_id}
        print(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | identity),
            file=self.process.stdin,
            flush=True,
        )
        return self.last_id

    def respond(self, method, **params):
        identifier = self.send(method, **params)
        while "id" not in (message := self.messages.get(timeout=PATIENCE)):
            self.notifications.append(message)
        assert message["id"] == identifier
        return message

    def request(self, method, **params):
        return self.respond(method, **params)["result"]

    def call(self, tool, /, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments, _meta={"progressToken": 0})
        return result | {"text": "\n".join(part["text"] for part in result["content"] if "text" in part)}

    def text(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert not result["isError"], result["text"]
        return result["text"]
