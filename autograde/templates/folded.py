# Run this cell first. It keeps the output of each solution folded until you open it.
from IPython import get_ipython


def _folded(title: str, code: str) -> None:
    from html import escape

    from IPython.display import HTML, display
    from IPython.utils.capture import capture_output

    with capture_output() as captured:
        get_ipython().run_cell(code)
    printed = captured.stdout + captured.stderr
    parts = [f"<pre>{escape(printed)}</pre>"] if printed else []
    for output in captured.outputs:
        if "text/html" in output.data:
            parts.append(output.data["text/html"])
        elif "image/png" in output.data:
            picture = output.data["image/png"]
            parts.append(f'<img alt="A plot" src="data:image/png;base64,{picture}">')
        else:
            text = output.data.get("text/markdown") or output.data.get("text/plain", "")
            parts.append(f"<pre>{escape(text)}</pre>")
    if parts:
        style = "display: list-item; cursor: pointer"
        summary = f'<summary style="{style}">{escape(title)}: output</summary>'
        display(HTML(f"<details>{summary}{''.join(parts)}</details>"))


get_ipython().register_magic_function(_folded, "cell", "folded")
