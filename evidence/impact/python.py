# SHIM: use languages.python.parsing.parse and languages.python.imports.PythonImports.module_names
from ..languages.python.imports import PythonImports
from ..languages.python.parsing import parse

parsed = parse


class Names(PythonImports):
    of = PythonImports.module_names
