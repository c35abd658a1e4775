"""Reads a JSON list of templates, and prints what Jinja makes of each: its text, or null if it fails."""
import json
import sys
import warnings

import jinja2

warnings.simplefilter("ignore")
environment = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True, optimized=False,
                                 extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])


def render(text):
    try:
        return environment.from_string(text).render(data={"name": "web", "ports": [80, 443]})
    except Exception:
        return None


json.dump([render(text) for text in json.load(sys.stdin)], sys.stdout)
