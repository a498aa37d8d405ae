"""Draws the pictures of the viewer's gallery. It needs Pillow.

python3 scripts/gallery.py MOTES [NAME ...]    MOTES is the command; with no names it draws all
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
SIZE = (256, 160)

# Where the last step is not the most telling one, or is far off.
OPTIONS = {
    "accretion": ["--steps=1500"],
    "brazil-nut": ["--steps=20000"],
    "dust-million": ["--steps=1"],
    "dust-ring": ["--steps=1100"],
    "dust-ring-3d": ["--steps=400"],
    "drum": ["--steps=6000"],
    "galaxy": ["--steps=1"],
    "galaxy-merger": ["--steps=400"],
    "hourglass": ["--steps=2000"],
    "ideal-gas": ["--steps=1200"],
    "kirkwood": ["--steps=3000"],
    "liquid": ["--steps=14000"],
    "narrow-ring": ["--steps=1"],
    "needle-and-peg": ["--steps=300"],
    "pile": ["--steps=2000"],
    "recombination": ["--steps=700"],
    "rubble-pile": ["--steps=5000"],
    "sandpile": ["--steps=18000"],
    "saturn-wakes": ["--steps=900"],
    "shorted-capacitor": ["--steps=800"],
    "silo": ["--steps=3000"],
}


def draw(motes: str, scene: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder) / "large.png"
        sides = [f"--set=view.width={2 * SIZE[0]}", f"--set=view.height={2 * SIZE[1]}"]
        command = [motes, "run", str(scene), f"--png={large}", *sides, *OPTIONS.get(scene.stem, [])]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        small = Image.open(large).convert("RGB").resize(SIZE, Image.Resampling.LANCZOS)
        # Few colours keep the page small.
        few = small.quantize(48, Image.Quantize.MAXCOVERAGE, kmeans=4, dither=Image.Dither.NONE)
        few.save(ROOT / "apps/viewer/gallery" / f"{scene.stem}.png", optimize=True)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for scene in sorted((ROOT / "apps/motes/scenes").glob("*.toml")):
        if scene.stem in sys.argv[2:] or len(sys.argv) == 2:
            draw(sys.argv[1], scene)


if __name__ == "__main__":
    main()
