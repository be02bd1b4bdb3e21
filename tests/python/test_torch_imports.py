"""What an import says where a package is missing or old. The packages here are stand-ins, so none is needed."""

import pytest

from support import run_python


@pytest.mark.parametrize(
    ("extra", "versions", "message"),
    [
        ("torch", {"torch": None}, "needs torch"),
        ("torch", {"torch": "2.3.1+cu121"}, "torch 2.3.1+cu121 is too old"),
        ("hf", {"torch": None}, "needs torch"),
        ("hf", {"torch": "2.4.1"}, "torch 2.4.1 is too old"),
        ("hf", {"torch": "2.11.0a0+git", "transformers": None}, "needs transformers"),
        ("hf", {"torch": "2.11.0", "transformers": "5.9.0.dev0"}, "transformers 5.9.0.dev0 is too old"),
    ],
)
def test_the_mend_is_named(extra, versions, message):
    run_python(f"""
import sys, types
for name, version in {versions}.items():
    sys.modules[name] = version and types.SimpleNamespace(__version__=version)
try:
    import bitmill.{extra}
except ImportError as error:
    assert {message!r} in str(error) and str(error).endswith("pip install 'bitmill[{extra}]'"), error
else:
    sys.exit("it was imported")
""")
