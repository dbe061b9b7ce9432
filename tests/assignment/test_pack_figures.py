"""The student pack comes without the script engine that draws the site's still pictures."""

import io
import os
import subprocess
import sys
import zipfile

from autograde.assignment.pack import PACK, pack

PROGRAM = """
import sys
sys.modules["py_mini_racer"] = None
from lib import page
page.interactive("bayes_areas", caption="Two causes.")
"""


def test_the_packs_figures_need_no_script_engine(tmp_path):
    zipfile.ZipFile(io.BytesIO(pack({}, tmp_path))).extractall(tmp_path)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / PACK / "support")}
    output = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, text=True
    )
    assert "Interactive figure: Two causes." in output
