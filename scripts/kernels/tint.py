"""Compiles each WGSL file in a folder with Tint, in headless Chromium, within WebGPU's default limits."""

import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

# naga accepts this, and WGSL does not: the barrier depends on a value from a buffer.
CONTROL = """
@group(0) @binding(0) var<storage, read_write> flag: u32;
@compute @workgroup_size(64) fn main() { if flag != 0u { workgroupBarrier(); } }
"""

PAGE = """<!doctype html><script type="module">
const faults = {};
try {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  for (const [name, code] of Object.entries(await (await fetch("/kernels")).json())) {
    device.pushErrorScope("validation");
    device.createComputePipeline({ layout: "auto", compute: { module: device.createShaderModule({ code }) } });
    faults[name] = (await device.popErrorScope())?.message ?? "";
  }
} catch (error) {
  faults["WebGPU"] = String(error);
}
await fetch("/faults", { method: "POST", body: JSON.stringify(faults) });
</script>"""

FLAGS = [
    "--headless",
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu-watchdog",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PATIENCE_SECONDS = 900


def compile_all(chromium: str, kernels: dict[str, str]) -> dict[str, str]:
    """What Tint says of each kernel. That is empty if it compiled."""
    verdicts: queue.Queue[dict[str, str]] = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            is_page = self.path != "/kernels"
            self.send_response(200)
            self.send_header("Content-Type", "text/html" if is_page else "application/json")
            self.end_headers()
            self.wfile.write((PAGE if is_page else json.dumps(kernels)).encode())

        def do_POST(self) -> None:
            verdicts.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, format: str, *args: object) -> None:
            pass

    with (
        HTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        tempfile.TemporaryFile("w+") as log,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        # Chromium's sandbox refuses to start as root.
        flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
        command = [chromium, *flags, f"--user-data-dir={profile}", f"http://127.0.0.1:{server.server_port}/"]
        browser = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        for _ in range(PATIENCE_SECONDS):
            try:
                found = verdicts.get(timeout=1)
            except queue.Empty:
                if browser.poll() is None:
                    continue
                break
            os.killpg(browser.pid, signal.SIGKILL)
            return found
        if browser.poll() is None:
            os.killpg(browser.pid, signal.SIGKILL)
        log.seek(0)
        sys.exit(f"Chromium gave no verdict. It said:\n{log.read()}")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: tint.py FOLDER")
    kernels = {path.name: path.read_text() for path in sorted(Path(sys.argv[1]).glob("*.wgsl"))}
    if not kernels:
        sys.exit(f"{sys.argv[1]} has no kernels")
    chromium = shutil.which("chromium") or sys.exit("Tint comes with chromium, which is not on the PATH")
    verdicts = compile_all(chromium, {"control": CONTROL, **kernels})
    control = verdicts.pop("control", "")
    faults = [f"{name}: {fault}" for name, fault in verdicts.items() if fault]
    faults += [f"{name}: it was not compiled" for name in kernels if name not in verdicts]
    if "uniform control flow" not in control:
        faults.append(f"the control was not refused for its barrier: {control!r}")
    if faults:
        sys.exit("\n".join(faults))
    print(f"Tint compiled {len(kernels)} kernels, and refused the control")


if __name__ == "__main__":
    main()
