"""The real page, used by its labels, the mouse and fingers."""

import base64
import json
import re
import subprocess
import zlib
from pathlib import Path

import brotli

ROOT = Path(__file__).resolve().parents[4]


def run(*arguments):
    command = [ROOT / "target/debug/motes", "run", *arguments, "--no-png", "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["hash"]


def link(text):
    return "#scene=" + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def brightness(pupil, point):
    return sum(pupil.picture().getpixel([int(part) for part in point]))


def test_the_page_is_under_4_mb_compressed():
    files = (ROOT / "target/page").iterdir()
    assert sum(len(brotli.compress(file.read_bytes(), quality=10)) for file in files) < 4e6


def test_the_snapshots_match_on_webassembly_and_on_webgpu(visit):
    pupil = visit()
    pupil.click("Check this device")
    # Drawing the gallery in software would take the cores from it.
    pupil.page.set_viewport_size({"width": 200, "height": 120})
    report = pupil.reads(r"(?s)Motes.*(same bits|DIFFERS).*", seconds=1200)[0]
    print(report)
    scenes = [path.read_text() for path in (ROOT / "apps/conformance/scenes").rglob("*.toml")]
    in_f32 = [scene for scene in scenes if '"f64"' not in scene]
    assert f"WebAssembly: {len(scenes)} of {len(scenes)} snapshots match" in report
    assert f"WebGPU: {len(in_f32)} of {len(in_f32)} snapshots match" in report
    hashes = re.findall(r"(simd128|scalar|WebGPU) +(\w{16})", report)
    assert hashes == [(name, run("dust-ring", "--steps=20")) for name in ["simd128", "scalar", "WebGPU"]]


def test_a_world_is_built_shared_opened_again_and_replayed_to_one_hash(visit, tmp_path):
    author = visit()
    author.click("Build your own")
    author.drag(author.at("World", 0.2, 0.4), author.at("World", 0.35, 0.3))
    for tool, points in [
        ("Grains", [(0.6, 0.3)]),
        ("Wall", [(0.3, 0.6), (0.8, 0.7)]),
        ("Charge +", [(0.2, 0.8)]),
        ("Metal box", [(0.4, 0.8), (0.6, 0.9)]),
        ("Erase", [(0.6, 0.3)]),
    ]:
        author.click(tool)
        places = [author.at("World", *point) for point in points]
        author.drag(*places) if len(places) == 2 else author.tap(*places)
    author.click("Laws", "Add a force", "weight")
    author.click("Share", "Link…")
    fragment = author.reads(r"^http://.*(#scene=.*)")[1]
    built = author.rest()
    assert int(author.reads(r"(\d+) bodies")[1]) > 10
    author.page.context.browser.close()

    friend = visit(fragment)
    assert friend.rest() == built
    friend.play(100)
    friend.click("GPU")
    friend.reads("WebGPU", seconds=180)
    friend.click("Stir")
    friend.drag(friend.at("World", 0.5, 0.4), friend.at("World", 0.6, 0.5))
    friend.play(20)
    recording = friend.download("Recording…", tmp_path)
    hash, step = friend.rest()
    assert run(recording) == hash

    friend.click("Embedded", "Scenes")
    friend.open(recording)
    friend.reads("The end", seconds=180)
    assert friend.rest() == (hash, step)


def test_without_webgpu_it_draws_and_steps_on_the_cpu(visit):
    pupil = visit("#builtin=dust-ring", webgpu=False)
    pupil.reads("^step [1-9]")
    pupil.click("Pause")
    hash, step = pupil.rest()
    assert step > 0 and run("dust-ring", f"--steps={step}") == hash
    assert brightness(pupil, pupil.at("World", 0.6, 0.5)) > 2 * brightness(pupil, pupil.at("World", 0.02, 0.5))
    pupil.click("GPU")
    pupil.reads("offers no WebGPU")


def test_a_phone_builds_by_touch_and_zooms_with_two_fingers(visit):
    pupil = visit(webgpu=False, phone=True)
    pupil.click("Build your own")
    x, y = pupil.at("World")
    pupil.tap((x, y))
    pupil.drag((x - 100, y + 60), (x - 60, y + 20))
    pupil.wait_for(lambda: brightness(pupil, (x + 25, y)) < 150 < brightness(pupil, (x, y)))
    for kind, gap in [("Start", 20), ("Move", 30), ("Move", 60), ("Move", 100)]:
        pupil.touch(kind, (x, y - gap), (x, y + gap))
        pupil.frames()
    pupil.touch("End")
    pupil.frames()
    assert brightness(pupil, (x + 25, y)) > 150
    for tab in ["Laws", "Look", "Measure", "Text", "Run"]:
        pupil.click(tab)
        assert all(box[2] <= 375 for _, role, box in pupil.labels() if role == "Button"), tab
    pupil.reads(" 2 bodies")


def test_scenes_and_tables_open_and_download(visit, tmp_path):
    pupil = visit(webgpu=False)
    scene, table = (ROOT / "apps/motes/scenes" / name for name in ["swarm.toml", "swarm.csv"])
    pupil.open(scene)
    pupil.reads("open swarm.csv together with the scene")
    pupil.click("Dismiss")
    pupil.open(table, scene)
    pupil.reads("24 bodies")
    pupil.click("Pause", "Reset")
    pupil.reads(f"hash {run('swarm', '--steps=0')} at step 0")
    assert run(pupil.download("Scene…", tmp_path), "--steps=50") == run("swarm", "--steps=50")
    assert pupil.download("Picture…", tmp_path).read_bytes().startswith(b"\x89PNG")
    saved = pupil.download("Table…", tmp_path)
    pupil.click("Scenes")
    pupil.open(saved)
    pupil.reads("^swarm-0$")
    pupil.reads("24 bodies")


def test_a_bad_link_gets_a_message_and_a_step_without_end_freezes_nothing(visit):
    pupil = visit(link("dt = 1")[:-3], webgpu=False)
    pupil.reads("damaged or cut short")
    crowd = "dt = 1\n[[bodies]]\nshape = 'disc'\ncount = {}\n"
    for fragment, words in [
        (link(" " * 2_000_000), "larger than the limit"),
        (link("dt = -"), "line 1"),
        (link(crowd.format(40_000_000)), "too little memory"),
        (link(crowd.format(400_000)), "the limit here is 300000"),
        (link(crowd.format(50_000) + "[[forces]]\ntype = 'gravity'\nsolver = 'direct'\n" * 200), "50,000 bodies"),
    ]:
        pupil.page.evaluate("fragment => location.hash = fragment", fragment)
        pupil.reads(words)
    pupil.click("Step")
    pupil.page.wait_for_timeout(3500)
    pupil.click("Scenes", "kepler")
    pupil.reads(" 1 body")
