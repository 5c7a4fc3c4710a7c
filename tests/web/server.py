"""A static host on the loopback address, which also answers as Hugging Face's hub does to a browser."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from browser import PAGE

COMMIT = "c" * 40


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers["Range"]))
        body = server.files.get(self.path.split("?")[0])
        first = int((self.headers["Range"] or "bytes=0-")[6:-1])
        self.send_response(404 if body is None else 206 if first else 200)
        body = body or b""
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Expose-Headers", "Content-Range")
        self.send_header("Content-Type", "text/html" if ".html" in self.path else "application/octet-stream")
        self.send_header("Content-Length", str(len(body) - first))
        if first:
            self.send_header("Content-Range", f"bytes {first}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        if self.path.endswith(".safetensors") and server.stall_after:
            self.wfile.write(body[: server.stall_after])
            server.closing.wait()
        else:
            self.wfile.write(memoryview(body)[first:])

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.stall_after = 0
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def host_page(self, hub=None):
        """Returns its address. Downloads go to the server `hub`, or else to this one."""
        endpoint = f'<meta name="HF_ENDPOINT" content="{(hub or self).address}">'
        self.files["/blockscope.html"] = PAGE.read_bytes().replace(b"<title>", endpoint.encode() + b"<title>", 1)
        return self.address + "/blockscope.html"

    def host_model(self, name, files):
        listing = []
        for path, contents in files.items():
            self.files[f"/{name}/resolve/{COMMIT}/{path}"] = contents
            as_git = hashlib.sha1(b"blob %d\0%s" % (len(contents), contents)).hexdigest()
            listing.append({"path": path, "oid": as_git, "size": len(contents)})
            if path.endswith(".safetensors"):
                listing[-1].update(
                    oid="0" * 40, lfs={"oid": hashlib.sha256(contents).hexdigest(), "size": len(contents)}
                )
        self.files[f"/api/models/{name}"] = json.dumps({"sha": COMMIT}).encode()
        self.files[f"/api/models/{name}/tree/{COMMIT}"] = json.dumps(listing).encode()
